/** `include`, `exclude`, `methods`, `prefix` and a kit's defaults. */
import { noSuchTool } from "../errors/tools.ts";
import { isChosen, kitOptionsOf, methodOptionsIn, namedKeys, withKitOptions } from "../spec/merge.ts";
import { type HookLayer, hooksIn, type ToolDefinition, withOptions } from "./definition.ts";
import type { KitOptions, ToolOptions } from "./tool-options.ts";

export interface KitMembers {
  /** For messages. */
  name: string;
  /** What `include` chooses from. */
  keys: string[];
  /** Whether `key` exists without being a tool, so that excluding it is no slip. */
  isMember?(key: string): boolean;
  /** Called only for the chosen keys, as one that the build refused throws. */
  define(key: string): ToolDefinition;
}

/** Each layer can only narrow. A name that it gets wrong is an error, as that would expose or hide a tool. */
function chosenKeys(layers: readonly KitOptions[], kit: KitMembers): string[] {
  let { keys } = kit;
  for (const layer of layers) {
    const unknown =
      namedKeys(layer)?.find((key) => !keys.includes(key)) ??
      layer.exclude?.find((key) => !kit.keys.includes(key) && !kit.isMember?.(key));
    if (unknown !== undefined) throw noSuchTool(kit.name, unknown, keys);
    keys = keys.filter((key) => isChosen(layer, key));
  }
  return keys;
}

/** The chosen tools of a kit under its layers of valid options, the innermost first. */
export function applyKitOptions(layers: readonly KitOptions[], kit: KitMembers): ToolDefinition[] {
  if (layers.length === 0) return kit.keys.map(kit.define);
  const options = kitOptionsOf(layers);
  const hooks = layers.flatMap(hooksIn).map((layer): HookLayer => ({ ...layer, shared: true }));
  hooks.reverse();
  const instructions = options.instructions && options.addInstructions !== false ? [options.instructions] : [];
  return chosenKeys(layers, kit).map((key) => {
    const own = (methodOptionsIn(layers, key) as ToolOptions[]).reduce(withOptions, kit.define(key));
    const definition = withKitOptions(own, options);
    definition.hooks = [...hooks, ...own.hooks];
    definition.kitInstructions = [...instructions, ...(own.kitInstructions ?? [])];
    if (definition.options.requiresConfirmation !== own.options.requiresConfirmation) {
      definition.sharedConfirmation = true;
    }
    return definition;
  });
}
