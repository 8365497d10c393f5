/** The tools of one scope, an Agent or a Task, by name. */

import { cannotRemove, duplicateTool } from "../errors/runs.ts";
import { nameOf } from "../errors/tools.ts";
import { isPlain } from "../spec/copy.ts";
import { didYouMean } from "../spec/nearest.ts";
import { unwrap } from "../tools/compiled.ts";
import { DEFINITION, type ToolDefinition } from "../tools/definition.ts";
import type { Tool } from "../tools/tool.ts";
import type { ToolList, ToolSource } from "../tools/types.ts";
import type { BoundTool } from "./bound-tool.ts";
import { FOLLOW, membersOf, resolveTools } from "./resolve.ts";

function isEqual(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (![one, other].every((value) => isPlain(value) || Array.isArray(value))) return false;
  const keys = Object.keys({ ...(one as object), ...(other as object) });
  return keys.every((key) => isEqual(Reflect.get(one as object, key), Reflect.get(other as object, key)));
}

const isSameCode = (one: ToolDefinition, other: ToolDefinition): boolean =>
  one.name === other.name && one.target === other.target && one.owner === other.owner;

const settingsOf = ({ description, schema, options, hooks, kitInstructions = [] }: ToolDefinition): unknown[] => [
  kitInstructions,
  description,
  schema,
  { ...options, cacheStore: !!options.cacheStore },
  hooks,
];

const isSameTool = (one: ToolDefinition, other: ToolDefinition): boolean =>
  isSameCode(one, other) &&
  one.options.cacheStore === other.options.cacheStore &&
  isEqual(settingsOf(one), settingsOf(other));

const refuse = (): boolean => false;

/** `add` and `remove` change nothing when they throw. */
export class ToolSet {
  readonly #byName = new Map<string, BoundTool>();
  readonly #updates = new Map<object, () => void>();
  #list: readonly BoundTool[] | undefined;
  #record: Record<string, Tool> | undefined;
  #view: Readonly<Record<string, Tool>> | undefined;

  constructor(sources: ToolSource = []) {
    this.add(sources);
  }

  /** A snapshot, in the order added. It is the same array until the set changes. */
  get tools(): readonly BoundTool[] {
    for (const update of this.#updates.values()) update();
    this.#list ??= [...this.#byName.values()];
    return this.#list;
  }

  /** A read-only view that follows later changes. */
  get record(): Readonly<Record<string, Tool>> {
    for (const update of this.#updates.values()) update();
    if (!this.#view) {
      this.#record = Object.setPrototypeOf(Object.fromEntries(this.#byName), null) as Record<string, Tool>;
      const traps = {
        defineProperty: refuse,
        deleteProperty: refuse,
        setPrototypeOf: refuse,
        preventExtensions: refuse,
      };
      this.#view = new Proxy(this.#record, traps);
    }
    return this.#view;
  }

  add(sources: ToolSource): void {
    const added = new Map<string, BoundTool>();
    const changing: object[] = [];
    for (const tool of resolveTools(sources, [], changing)) {
      const known = this.#byName.get(tool.name) ?? added.get(tool.name);
      if (!known) added.set(tool.name, tool);
      else if (!isSameTool(known[DEFINITION], tool[DEFINITION])) throw duplicateTool(tool.name);
    }
    for (const [name, tool] of added) {
      this.#byName.set(name, tool);
      if (this.#record) this.#record[name] = tool;
      this.#list = undefined;
    }
    for (const group of changing) this.#updates.set(group, Reflect.get(group, FOLLOW)(this));
  }

  remove(sources: ToolSource | string): void {
    for (const { name } of this.#find(sources)) {
      this.#byName.delete(name);
      delete this.#record?.[name];
      this.#list = undefined;
    }
  }

  #find(source: ToolSource | string): BoundTool[] {
    const [target] = unwrap(source);
    if (Array.isArray(target)) return target.flatMap((member) => this.#find(member));
    const found = this.#matching(target);
    if (found.length > 0) return found;
    const subject =
      typeof target === "string" ? target : (target as Partial<BoundTool> | undefined)?.[DEFINITION]?.name;
    if (subject === undefined) throw cannotRemove(nameOf(target), "");
    const others = [...this.#byName.keys()].filter((name) => name !== subject);
    throw cannotRemove(`"${subject}"`, didYouMean(subject, others));
  }

  #matching(source: unknown): BoundTool[] {
    const members = membersOf(source);
    if (members) return members.flatMap((member) => this.#matching(member));
    const definition = (source as Partial<BoundTool> | undefined)?.[DEFINITION];
    if (definition || typeof source === "string") {
      const tool = this.#byName.get(definition?.name ?? (source as string));
      return tool && (!definition || isSameCode(tool[DEFINITION], definition)) ? [tool] : [];
    }
    const made = this.tools.filter(({ [DEFINITION]: it }) => source && (it.target === source || it.owner === source));
    const direct = made.filter((tool) => !tool[DEFINITION].wrapped);
    return direct.length > 0 ? direct : made;
  }
}

/** The tools of a function, an instance, a kit or a list of them, to inspect or to call without an Agent. */
export function toolsOf(source: ToolSource | ToolList): Tool[] {
  return [...new ToolSet(source).tools];
}
