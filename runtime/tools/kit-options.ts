/** `include`, `exclude`, `prefix` and a kit's defaults. */
import { didYouMean } from "../spec/nearest.ts";
import { PAUSE_OPTIONS, pausesOf } from "../spec/options.ts";
import { hooksIn, mergeOptions, optionError, type ToolDefinition, validOptions } from "./definition.ts";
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

/** `over` laid on `under`, but `pausing`'s pause stands if it has one. */
function overlay(under: ToolOptions, over: ToolOptions, pausing: ToolOptions): ToolOptions {
  const merged = mergeOptions(under, over);
  if (pausesOf(pausing).length === 0) return merged;
  for (const option of PAUSE_OPTIONS) {
    if (option in pausing) Object.assign(merged, { [option]: pausing[option] });
    else delete merged[option];
  }
  return merged;
}

/** A later layer replaces an earlier one's defaults. Of a pause, it can only turn "sometimes confirm" into "always". */
const mergeLayers = (earlier: KitOptions, later: KitOptions): KitOptions =>
  overlay(earlier, later, earlier.requiresConfirmation && later.requiresConfirmation === true ? later : earlier);

/** The chosen tools of a kit under each layer of options, the innermost layer first. Each layer can only narrow. */
export function applyKitOptions(written: KitOptions[], kit: KitMembers): ToolDefinition[] {
  const layers = written.map((layer) => validOptions(layer, "kit", kit.name));
  let { keys } = kit;
  for (const { include, exclude } of layers) {
    const unknown =
      include?.find((key) => !keys.includes(key)) ??
      exclude?.find((key) => !kit.keys.includes(key) && !kit.isMember?.(key));
    if (unknown !== undefined) {
      throw optionError(
        kit.name,
        `It has no tool "${unknown}".${didYouMean(unknown, keys)} It has: ${keys.join(", ")}.`,
      );
    }
    keys = keys.filter((key) => (!include || include.includes(key)) && !exclude?.includes(key));
  }
  const definitions = keys.map(kit.define);
  if (layers.length === 0) return definitions;

  const { include, exclude, prefix = "", instructions, ...defaults } = layers.reduce(mergeLayers);
  const hooks = layers.flatMap(hooksIn).reverse();
  const added = instructions && defaults.addInstructions !== false ? [instructions] : [];
  return definitions.map((definition) => ({
    ...definition,
    name: prefix + definition.name,
    options: overlay(defaults, definition.options, definition.options),
    hooks: [...hooks, ...definition.hooks],
    kitInstructions: [...added, ...(definition.kitInstructions ?? [])],
  }));
}
