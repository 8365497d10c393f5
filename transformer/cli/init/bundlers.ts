import { existsSync } from "node:fs";
import { fullPath } from "../../project/files.ts";
import { shortPath } from "../../project/report.ts";
import type { Toolchain } from "../../project/toolchain.ts";
import { lineBreakOf } from "./append.ts";
import type { Changes } from "./changes.ts";
import { addToConfig } from "./config-object.ts";

/** By the name of the bundler's package and config file: the toolwright entry that serves it. */
const BUNDLERS = {
  vite: "vite",
  vitest: "vite",
  rollup: "rollup",
  webpack: "webpack",
  esbuild: "esbuild",
  next: "loader",
};

const TURBOPACK = '{ rules: { "*.{ts,tsx,mts}": { loaders: ["toolwright/loader"] } } }';

const READS_FROM_DISK =
  "@rollup/plugin-typescript compiles files before toolwright can. Use rollup-plugin-esbuild in its place.";

function withPlugin(toolchain: Toolchain, fileName: string, text: string, entry: string): string | undefined {
  const parsed = toolchain.parse(fileName, text);
  if (entry === "loader") return addToConfig(parsed, "turbopack", TURBOPACK, false);
  if (/\bmodule\.exports\b/.test(text)) return addToConfig(parsed, "plugins", `require("toolwright/${entry}")()`, true);
  const edited = addToConfig(parsed, "plugins", "toolwright()", true);
  const at = parsed.file.statements?.[0]?.getStart() ?? 0;
  // A doc comment before the first statement belongs to that statement.
  const top = text.slice(0, at).search(/(\/\*\*[\s\S]*?\*\/\s*)?$/);
  const line = `import toolwright from "toolwright/${entry}";${lineBreakOf(text)}`;
  return edited && edited.slice(0, top) + line + edited.slice(top);
}

const byHand = (entry: string, where: string): string =>
  entry === "loader"
    ? `Add this to ${where}: turbopack: ${TURBOPACK}`
    : `In ${where}, import toolwright from "toolwright/${entry}" and put toolwright() first in "plugins".`;

/** Adds the plugin to each bundler's config in `folder`. Says whether a bundler, and not the compiler, builds there. */
export function setUpBundlers(toolchain: Toolchain, folder: string, packages: string[], changes: Changes): boolean {
  const configsOf = (name: string): string[] =>
    ["ts", "mts", "cts", "js", "mjs", "cjs"]
      .map((extension) => fullPath(folder, `${name}.config.${extension}`))
      .filter((fileName) => existsSync(fileName));
  const present = Object.entries(BUNDLERS).filter(([name]) => packages.includes(name) || configsOf(name).length > 0);

  for (const [name, entry] of present) {
    for (const fileName of configsOf(name)) {
      changes.edit(fileName, `added toolwright/${entry}`, (text) => {
        if (text.includes(`toolwright/${entry}`)) return text;
        if (text.includes("@rollup/plugin-typescript")) {
          changes.advice.push(`${READS_FROM_DISK} ${byHand(entry, shortPath(fileName))}`);
          return text;
        }
        const edited = withPlugin(toolchain, fileName, text, entry);
        if (!edited) changes.advice.push(byHand(entry, shortPath(fileName)));
        return edited ?? text;
      });
    }
    // Vitest reads Vite's config when it has none of its own.
    const isConfigured = configsOf(name).length > 0 || (name === "vitest" && configsOf("vite").length > 0);
    if (!isConfigured) changes.advice.push(byHand(entry, `your ${name} config`));
  }
  return present.some(([name]) => name !== "vitest");
}
