import { createRolldownPlugin } from "unplugin";
import type { PluginOptions } from "./plugin-options.ts";
import { pluginFactory } from "./unplugin.ts";

export type { PluginOptions };

/** The plugin for Rolldown and tsdown. It compiles tools, and leaves the rest of TypeScript to the bundler. */
export default function toolwright(options?: PluginOptions): { name: string } {
  return createRolldownPlugin(pluginFactory)(options) as { name: string };
}
