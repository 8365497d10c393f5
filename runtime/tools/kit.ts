/** Finds the tools of an instance, a kit or an object literal. */
import { ToolwrightError } from "../errors/classes.ts";
import type { KitSpec, Refusal, ToolSpec } from "../spec/spec.ts";
import { accepted, nameOf, notATool, ownValue, parseSpec, TOOL_SPEC } from "./compiled.ts";
import { type AnyFunction, DEFINITION, definitionFromSpec, type ToolDefinition, withOptions } from "./definition.ts";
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

function bind(owner: object, method: string, level: Level): ToolDefinition {
  const target: unknown = Reflect.get(owner, method);
  if (typeof target !== "function") {
    throw new ToolwrightError("not-a-tool", `${nameOf(owner)} has no method "${method}". Assign it, or exclude it.`);
  }
  const own = ownDefinition(target);
  const entry = level.spec.methods[method] as ToolSpec | Refusal;
  const decorated = decoratorOptions(level, method);
  const base = own
    ? { ...own, name: own.options.name ?? ("error" in entry ? method : entry.name) }
    : definitionFromSpec(accepted(entry), target as AnyFunction);
  return { ...(decorated ? withOptions(base, decorated) : base), owner, method };
}

/** The tools of `owner`. `site` is what the build found where it was listed, and `options` are those of `tool(...)`. */
export function kitDefinitions(owner: object, site?: KitSpec | Refusal, options?: KitOptions): ToolDefinition[] {
  const levels = levelsOf(owner);
  if (levels.length === 0 && !site) throw notATool(owner);
  const siteSpec = site && (levels.length === 0 || !("error" in site)) ? accepted(site) : undefined;
  const kitOptions = ownValue<KitOptions>(owner, KIT_OPTIONS);
  const specs = levels.length > 0 ? levels.map((level) => level.spec) : [siteSpec as KitSpec];
  const layers = [...specs.map((spec) => spec.options), kitOptions, options].filter(Boolean) as KitOptions[];
  const isNamed = (list: "include" | "exclude", key: string): boolean =>
    layers.some((layer) => Array.isArray(layer[list]) && layer[list].includes(key));

  const methods = new Map<string, Level>();
  for (const level of levels) for (const key of Object.keys(level.spec.methods)) methods.set(key, level);
  const unmarked = [...specs, siteSpec]
    .flatMap((spec) => spec?.unmarked ?? [])
    .find((key) => !methods.has(key) && !isNamed("exclude", key));
  if (unmarked && !layers.some((layer) => layer.include)) {
    throw new ToolwrightError(
      "unmarked-method",
      `${nameOf(owner)} has tools and the unmarked public method "${unmarked}". Name its tools: tool(instance, { include: [...] }).`,
    );
  }
  for (const key of Object.keys(siteSpec?.methods ?? {})) {
    // A declaration file does not show which of a ToolKit's methods are marked, so the site cannot know.
    if (!methods.has(key) && (!kitOptions || isNamed("include", key))) methods.set(key, { spec: siteSpec as KitSpec });
  }
  if (methods.size === 0 && kitOptions && levels.length === 0) throw notATool(owner);

  const definitions = applyKitOptions(layers, {
    name: (specs.at(-1) as KitSpec).kit,
    keys: [...methods.keys()],
    isMember: (key) => key in owner,
    define: (key) => bind(owner, key, methods.get(key) as Level),
  });
  if (levels.length > 1) for (const definition of definitions) requireRestatedPause(definition, levels);
  return definitions;
}
