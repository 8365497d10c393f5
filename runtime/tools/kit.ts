/** The tools of an instance, a kit or an object. */
import { missingMethod, notATool, unmarkedMethod } from "../errors/tools.ts";
import { namedKeys } from "../spec/merge.ts";
import type { KitSpec, Refusal, ToolSpec } from "../spec/spec.ts";
import { accepted, methodOf, ownValue, parseSpec, TOOL_SPEC } from "./compiled.ts";
import {
  type AnyFunction,
  DEFINITION,
  definitionFromSpec,
  narrowedAt,
  type ToolDefinition,
  validOptions,
  withOptions,
} from "./definition.ts";
import { applyKitOptions } from "./kit-options.ts";
import { decoratorOptions, type Level, levelsOf, requireRestatedPause } from "./levels.ts";
import type { KitOptions } from "./tool-options.ts";

/** On a `ToolKit`: what its constructor was given. */
export const KIT_OPTIONS = Symbol.for("toolwright.kitOptions");

/** What `fn` carries itself: the definition from `tool(fn)`, or the spec from where it was declared. */
export function ownDefinition(fn: object): ToolDefinition | undefined {
  const json = ownValue<string>(fn, TOOL_SPEC);
  return json
    ? definitionFromSpec(accepted(parseSpec<ToolSpec>(json)), fn as AnyFunction)
    : (fn as { [DEFINITION]?: ToolDefinition })[DEFINITION];
}

function bind(owner: object, method: string, level: Level, site: KitSpec | undefined): ToolDefinition {
  const target = methodOf({ owner, method });
  if (typeof target !== "function") throw missingMethod(owner, method);
  const own = ownDefinition(target);
  const entry = level.spec.methods[method] as ToolSpec | Refusal;
  const decorated = decoratorOptions(level, method);
  const base = own
    ? { ...own, name: own.options.name ?? ("error" in entry ? method : entry.name) }
    : definitionFromSpec(accepted(entry), target as AnyFunction);
  const atSite = site && Object.hasOwn(site.methods, method) ? site.methods[method] : undefined;
  return { ...narrowedAt(decorated ? withOptions(base, decorated) : base, atSite ?? entry), owner, method };
}

/** The tools of `owner`. `site` is what the build found where it was listed, and `options` are those of `tool(...)`. */
export function kitDefinitions(owner: object, site?: KitSpec | Refusal, options?: KitOptions): ToolDefinition[] {
  const levels = levelsOf(owner);
  if (levels.length === 0 && !site) throw notATool(owner);
  const siteSpec = site && (levels.length === 0 || !("error" in site)) ? accepted(site) : undefined;
  const kitOptions = ownValue<KitOptions>(owner, KIT_OPTIONS);
  const specs = levels.length > 0 ? levels.map((level) => level.spec) : [siteSpec as KitSpec];
  const name = (specs.at(-1) as KitSpec).kit;
  const layers = [...specs.map((spec) => spec.options), kitOptions, options].filter(Boolean) as KitOptions[];
  for (const layer of layers) validOptions(layer, "kit", name);
  const isExcluded = (key: string): boolean => layers.some(({ exclude }) => exclude?.includes(key));
  const isNamed = (key: string): boolean => layers.some((layer) => namedKeys(layer)?.includes(key));

  const methods = new Map<string, Level>();
  for (const level of levels) for (const key of Object.keys(level.spec.methods)) methods.set(key, level);
  const unmarked = [...specs, siteSpec]
    .flatMap((spec) => spec?.unmarked ?? [])
    .find((key) => !methods.has(key) && !isExcluded(key));
  if (unmarked && !layers.some(namedKeys)) throw unmarkedMethod(owner, unmarked);
  for (const key of Object.keys(siteSpec?.methods ?? {})) {
    // A declaration file does not show which of a ToolKit's methods are marked, so the site cannot know.
    if (!methods.has(key) && (!kitOptions || isNamed(key))) methods.set(key, { spec: siteSpec as KitSpec });
  }
  if (methods.size === 0 && kitOptions && levels.length === 0) throw notATool(owner);

  const definitions = applyKitOptions(layers, {
    name,
    keys: [...methods.keys()],
    isMember: (key) => key in owner,
    define: (key) => bind(owner, key, methods.get(key) as Level, siteSpec),
  });
  if (levels.length > 1) for (const definition of definitions) requireRestatedPause(definition, levels);
  return definitions;
}
