/** The toolwright entry under `compilerOptions.plugins`, which sets the options of every route. */
import { camelCase, checkOptions } from "../../runtime/spec/options.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Diagnostic, Location, ProjectOptions } from "../result.ts";

export const PLUGIN_NAME = "toolwright/transformer";

export type PluginEntry = Record<string, unknown>;

export interface ConfigText {
  fileName: string;
  text: string;
}

/** The keys that ts-patch and the editor read. */
const HOST_KEYS = new Set(["transform", "transformProgram", "name"]);

const DEFAULTS: ProjectOptions = { requireParameterDescriptions: false, docstringFormat: "auto" };

export const isOurEntry = (entry: PluginEntry | null): boolean =>
  entry?.transform === PLUGIN_NAME || entry?.name === PLUGIN_NAME;

export const findEntry = (plugins: unknown): PluginEntry | undefined =>
  Array.isArray(plugins) ? plugins.find(isOurEntry) : undefined;

/** Where `key` is written in the entry, given a tsconfig and the files that it extends. */
export function locateInEntry(configs: readonly ConfigText[], key: string): Location {
  const { fileName = "", text = "" } = configs.find((config) => config.text.includes(PLUGIN_NAME)) ?? configs[0] ?? {};
  const quoted = JSON.stringify(key);
  const start = text.indexOf(quoted, text.lastIndexOf("{", text.indexOf(PLUGIN_NAME)));
  return start < 0 ? { fileName, start: 0, end: 0 } : { fileName, start, end: start + quoted.length };
}

/** A faulty option is reported and keeps its default. `configs` is called only to place a fault. */
export function readEntry(
  entry: PluginEntry | undefined,
  configs: () => readonly ConfigText[],
): { options: ProjectOptions; faults: Diagnostic[] } {
  const given = new Map<string, unknown>();
  const faults: Diagnostic[] = [];
  for (const [key, value] of Object.entries(entry ?? {})) {
    if (HOST_KEYS.has(key)) continue;
    const name = camelCase(key);
    const problem = given.has(name)
      ? `"${name}" is given in both spellings. Keep one.`
      : checkOptions({ [name]: value }, "project")[0]?.message;
    if (problem) faults.push(diagnose("badEntryOption", locateInEntry(configs(), key), { problem }));
    else given.set(name, value);
  }
  return { options: { ...DEFAULTS, ...Object.fromEntries(given) }, faults };
}
