import { getNodeValue } from "jsonc-parser";
import { findEntry, isOurEntry, PLUGIN_NAME } from "../../project/entry-options.ts";
import type { Project } from "../../project/project.ts";
import { readConfigJson } from "../../project/settings.ts";
import type { Changes } from "./changes.ts";
import { nodeAt, setJson } from "./json-edit.ts";

const REQUIRED = { transform: PLUGIN_NAME, transformProgram: true };
export const ENTRY = { ...REQUIRED, requireParameterDescriptions: true, name: PLUGIN_NAME };

const PLUGINS = ["compilerOptions", "plugins"];

/** `plugins` is the list in force. A list in this file replaces an inherited one, so that is copied in. */
function withEntry(text: string, plugins: object[], entry: object): string {
  const own = nodeAt(text, PLUGINS);
  const start = own && Array.isArray(getNodeValue(own)) ? text : undefined;
  const index = plugins.findIndex((plugin) => isOurEntry({ ...plugin }));
  if (index < 0) {
    return start ? setJson(start, [...PLUGINS, plugins.length], entry) : setJson(text, PLUGINS, [...plugins, entry]);
  }
  return Object.entries(REQUIRED).reduce(
    (edited, [key, value]) => setJson(edited, [...PLUGINS, index, key], value),
    start ?? setJson(text, PLUGINS, plugins),
  );
}

export function setUpConfig({ configFile, tools }: Project, changes: Changes): void {
  const { plugins } = readConfigJson(configFile).compilerOptions ?? {};
  const entry = findEntry(plugins);
  // To ask for descriptions could fail the tools that are there already.
  const hasTools = Object.values(tools.files).some((file) => file.tools.length > 0);
  if (entry?.transform !== PLUGIN_NAME || entry.transformProgram !== true) {
    changes.edit(configFile, `${entry ? "completed" : "added"} the toolwright entry`, (text) =>
      withEntry(text, plugins ?? [], hasTools ? { ...REQUIRED, name: PLUGIN_NAME } : ENTRY),
    );
  }
}
