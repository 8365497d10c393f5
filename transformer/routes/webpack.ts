import { createWebpackPlugin } from "unplugin";
import type { PluginOptions } from "./plugin-options.ts";
import { pluginFactory } from "./unplugin.ts";

export type { PluginOptions };

/** The plugin for webpack. It compiles tools, and leaves the rest of TypeScript to the bundler. */
export default function toolwright(options?: PluginOptions): { apply(compiler: unknown): void } {
  return createWebpackPlugin(pluginFactory)(options);
}
