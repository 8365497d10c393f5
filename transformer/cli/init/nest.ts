/** Sets up the builder of the Nest CLI. */
import { existsSync } from "node:fs";
import { parse } from "jsonc-parser";
import { PLUGIN_NAME } from "../../project/entry-options.ts";
import { readText } from "../../project/files.ts";
import { setJson } from "./json-edit.ts";
import type { Package } from "./package.ts";

interface NestOptions {
  builder?: string | { type?: string };
  webpack?: boolean;
  plugins?: unknown[];
}

const RULE = '{ test: /\\.ts$/, enforce: "pre", use: "toolwright/loader" }';

const SWC_ADVICE = `Nest's "swc" builder takes no plugin that can read types. Its "rspack" builder compiles with SWC too, and does. Run "npm install --save-dev @rspack/core webpack-node-externals", set compilerOptions.builder to "rspack" in nest-cli.json and in any script's --builder, and run this again.`;

/** The builders that nest-cli.json and the scripts choose. */
function buildersOf(target: Package, { builder, webpack }: NestOptions): Set<string> {
  const configured = (typeof builder === "object" ? builder.type : builder) ?? (webpack ? "webpack" : "tsc");
  const commands = target.scripts
    .map(([, command]) => command)
    .filter((command) => /\bnest (build|start)\b/.test(command));
  const builderOf = (command: string): string =>
    /\s(?:-b|--builder)[ =](\w+)/.exec(command)?.[1] ?? /\s--(webpack|tsc)\b/.exec(command)?.[1] ?? configured;
  return new Set(commands.length > 0 ? commands.map(builderOf) : [configured]);
}

function setUpBundler(target: Package, builder: string): void {
  const name = `${builder}.config.js`;
  const exported = target.manifest.type === "module" ? "export default" : "module.exports =";
  const created = `${exported} (config) => {\n  config.module.rules.push(${RULE});\n  return config;\n};\n`;
  target.changes.edit(target.path(name), "created, with toolwright/loader", (text) => {
    if (text && !text.includes("toolwright/")) target.changes.advice.add(`In ${name}, add ${RULE} to module.rules.`);
    return text || created;
  });
}

export const usesNest = (target: Package): boolean => existsSync(target.path("nest-cli.json"));

export function setUpNest(target: Package): void {
  const fileName = target.path("nest-cli.json");
  const options: NestOptions = parse(readText(fileName))?.compilerOptions ?? {};
  const { plugins = [] } = options;
  for (const builder of buildersOf(target, options)) {
    if (builder === "swc") {
      target.changes.advice.add(SWC_ADVICE);
    } else if (builder !== "tsc") {
      setUpBundler(target, builder);
    } else if (!plugins.includes(PLUGIN_NAME)) {
      // It places its changes by offsets in the source, so it goes before plugins that rewrite the tree.
      const withOurs = (text: string): string =>
        setJson(text, ["compilerOptions", "plugins"], [PLUGIN_NAME, ...plugins]);
      target.changes.edit(fileName, `added ${PLUGIN_NAME}`, withOurs);
    }
  }
}
