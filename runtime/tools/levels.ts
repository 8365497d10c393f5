/** What each class on an instance's prototype chain says about its tools. */
import { overriddenPause } from "../errors/tools.ts";
import { PAUSE_OPTIONS, pausesOf } from "../spec/options.ts";
import { KEYS, type KitSpec, type ToolSpec } from "../spec/spec.ts";
import { accepted, KIT_SPEC, ownValue, parseSpec } from "./compiled.ts";
import type { ToolDefinition } from "./definition.ts";
import type { ToolOptions } from "./tool-options.ts";

const DECORATORS = Symbol.for(KEYS.decorators);

export interface Level {
  spec: KitSpec;
  decorators?: Record<string, ToolOptions | undefined> | undefined;
}

/** The specs on `owner`'s prototype chain, the furthest first. */
export function levelsOf(owner: object): Level[] {
  const levels: Level[] = [];
  for (let holder: object | null = owner; holder; holder = Object.getPrototypeOf(holder)) {
    const json = ownValue<string>(holder, KIT_SPEC);
    if (json) levels.unshift({ spec: accepted(parseSpec<KitSpec>(json)), decorators: ownValue(holder, DECORATORS) });
  }
  return levels;
}

export const decoratorOptions = ({ decorators }: Level, method: string): ToolOptions | undefined =>
  decorators && Object.hasOwn(decorators, method) ? decorators[method] : undefined;

/** Throws for an override that drops a pause. The build cannot see the pause of a base class from a package. */
export function requireRestatedPause({ owner, method = "", options }: ToolDefinition, levels: Level[]): void {
  if (pausesOf(options).length > 0) return;
  let lost: (typeof PAUSE_OPTIONS)[number] | undefined;
  for (const level of levels.filter(({ spec }) => Object.hasOwn(spec.methods, method))) {
    const { options: tagged } = level.spec.methods[method] as ToolSpec;
    const stated = { ...level.spec.options, ...tagged, ...decoratorOptions(level, method) };
    if (PAUSE_OPTIONS.some((key) => stated[key] !== undefined)) lost = PAUSE_OPTIONS.find((key) => stated[key]);
  }
  if (lost) throw overriddenPause(owner as object, method, lost === "userInputFields" ? "requiresUserInput" : lost);
}
