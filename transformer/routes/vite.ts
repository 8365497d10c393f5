import { createVitePlugin } from "unplugin";
import type { PluginOptions } from "./plugin-options.ts";
import { pluginFactory } from "./unplugin.ts";

export type { PluginOptions };

/** The plugin for Vite and Vitest. It compiles tools, and leaves the rest of TypeScript to the bundler. */
export default function toolwright(options?: PluginOptions): { name: string } {
  return createVitePlugin(pluginFactory)(options) as { name: string };
}
