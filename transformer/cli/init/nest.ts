/** Sets up the builder of the Nest CLI. */
import { existsSync } from "node:fs";
import { parse } from "jsonc-parser";
import { PLUGIN_NAME } from "../../project/entry-options.ts";
import { readText } from "../../project/files.ts";
import { findInstalled } from "../../project/find-compiler.ts";
import { setJson } from "./json-edit.ts";
import type { Package } from "./package.ts";

interface NestOptions {
  builder?: string | { type?: string };
  webpack?: boolean;
  plugins?: unknown[];
}

const RULE = '{ test: /\\.ts$/, enforce: "pre", use: "toolwright/loader" }';

const SWC_FLAG = /(?<=\s(?:-b|--builder)[ =])swc\b/g;

const nestScripts = (target: Package): [string, string][] =>
  target.scripts.filter(([, command]) => /\bnest (build|start)\b/.test(command));

const configuredBuilder = ({ builder, webpack }: NestOptions): string =>
  (typeof builder === "object" ? builder.type : builder) ?? (webpack ? "webpack" : "tsc");

/** The `rspack` builder came with version 12 of the Nest CLI. */
function hasRspackBuilder({ folder }: Package): boolean {
  const manifest = findInstalled(folder, "@nestjs/cli");
  return manifest !== undefined && Number.parseInt(parse(readText(manifest)).version, 10) >= 12;
}

/** SWC reads each file from disk and runs no JavaScript plugin. Which builder takes its place is the user's choice. */
function swcAdvice(target: Package, options: NestOptions): string {
  const inScripts = nestScripts(target).flatMap(([name, command]) => {
    const changed = command.replace(SWC_FLAG, "tsc");
    return changed === command ? [] : `change scripts.${name} to ${JSON.stringify(changed)}`;
  });
  const inConfig =
    configuredBuilder(options) === "swc" ? ['set compilerOptions.builder to "tsc" in nest-cli.json'] : [];
  const changes = [...inConfig, ...inScripts].join(", ");
  const advice = `Nest's "swc" builder takes no plugin that can read types. To compile tools, ${changes}, and run this again.`;
  const rspack =
    'To keep SWC and get one bundle, write "rspack" in place of "tsc", and run "npm install --save-dev @rspack/core webpack-node-externals".';
  return hasRspackBuilder(target) ? `${advice} ${rspack}` : advice;
}

/** The builders that nest-cli.json and the scripts choose. */
function buildersOf(target: Package, options: NestOptions): Set<string> {
  const configured = configuredBuilder(options);
  const commands = nestScripts(target).map(([, command]) => command);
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
      target.changes.advice.add(swcAdvice(target, options));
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
