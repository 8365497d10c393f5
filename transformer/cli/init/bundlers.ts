/** Adds the plugin, or Next.js's loader, to each bundler's config. */
import { existsSync } from "node:fs";
import { findInstalled } from "../../project/find-compiler.ts";
import { shortPath } from "../../project/report.ts";
import { readConfigJson } from "../../project/settings.ts";
import { lineBreakOf } from "./append.ts";
import { ConfigFile, propertyOf } from "./config-object.ts";
import type { Package } from "./package.ts";

interface Bundler {
  /** Of its package, its command and its config file. */
  name: string;
  /** The toolwright entry that serves it. */
  entry: string;
  /** Where its config lists plugins. */
  key: string;
  /** Whether it picks up a new config file by itself, and still heeds its command line. */
  findsConfig?: true;
}

const BUNDLERS: Bundler[] = [
  { name: "vite", entry: "vite", key: "plugins", findsConfig: true },
  { name: "vitest", entry: "vite", key: "plugins", findsConfig: true },
  { name: "rollup", entry: "rollup", key: "plugins" },
  { name: "rolldown", entry: "rolldown", key: "plugins" },
  { name: "tsdown", entry: "rolldown", key: "plugins", findsConfig: true },
  { name: "tsup", entry: "esbuild", key: "esbuildPlugins", findsConfig: true },
  { name: "webpack", entry: "webpack", key: "plugins" },
  { name: "esbuild", entry: "esbuild", key: "plugins" },
];

const READS_FROM_DISK =
  "@rollup/plugin-typescript compiles files before toolwright can. Use rollup-plugin-esbuild in its place.";

const SWC_IN_TSUP =
  'With "emitDecoratorMetadata" and @swc/core, tsup gives each file to SWC before any plugin, so it cannot compile tools. Turn that option off, or build with tsdown or "toolwright build". Then run this again.';

function usesSwcInTsup(target: Package): boolean {
  const { emitDecoratorMetadata } = readConfigJson(target.path("tsconfig.json")).compilerOptions ?? {};
  return !!emitDecoratorMetadata && findInstalled(target.folder, "@swc/core") !== undefined;
}

const byHand = ({ entry, key }: Bundler, where: string): string =>
  `In ${where}, import toolwright from "toolwright/${entry}" and put toolwright() first in "${key}".`;

const importOf = ({ entry }: Bundler): string => `import toolwright from "toolwright/${entry}";`;

function withPlugin(config: ConfigFile, bundler: Bundler): string | undefined {
  const { text, exported, top } = config;
  const isCommonJs = /\bmodule\.exports\b/.test(text);
  const plugin = isCommonJs ? `require("toolwright/${bundler.entry}")()` : "toolwright()";
  const property = propertyOf(exported, bundler.key);
  const list = config.kind(property?.initializer) === "ArrayLiteralExpression" ? property?.initializer : undefined;
  if (!exported || (property && !list)) return undefined;
  const edited = list ? config.append(list, plugin) : config.append(exported, `${bundler.key}: [${plugin}]`);
  return isCommonJs ? edited : edited.slice(0, top) + importOf(bundler) + lineBreakOf(text) + edited.slice(top);
}

function editConfig({ changes }: Package, bundler: Bundler, fileName: string): void {
  changes.edit(fileName, `added toolwright/${bundler.entry}`, (text) => {
    if (text.includes("toolwright/")) return text;
    const readsFromDisk = text.includes("@rollup/plugin-typescript");
    const edited = readsFromDisk ? undefined : withPlugin(new ConfigFile(fileName, text), bundler);
    if (!edited)
      changes.advice.add((readsFromDisk ? `${READS_FROM_DISK} ` : "") + byHand(bundler, shortPath(fileName)));
    return edited ?? text;
  });
}

function setUpBundler(target: Package, bundler: Bundler): void {
  const { name, key, findsConfig } = bundler;
  const configs = target.configsOf(name);
  for (const fileName of configs) editConfig(target, bundler, fileName);
  // Vitest reads Vite's config when it has none of its own.
  const sharesConfig = name === "vitest" && (target.configsOf("vite").length > 0 || target.runs("vite"));
  const isInUse = target.runs(name) || (!findsConfig && target.dependsOn(name));
  if (configs.length > 0 || sharesConfig || !isInUse) return;
  if (findsConfig && !(name in target.manifest)) {
    const text = `${importOf(bundler)}\n\nexport default { ${key}: [toolwright()] };\n`;
    target.changes.edit(target.path(`${name}.config.mjs`), `created, with toolwright/${bundler.entry}`, () => text);
  } else {
    target.changes.advice.add(byHand(bundler, `your ${name} config`));
  }
}

function setUpNext(target: Package): void {
  const { changes } = target;
  const rule = existsSync(target.path("jsconfig.json"))
    ? '"*.{js,jsx,mjs}": { condition: { not: "foreign" }, loaders: ["toolwright/loader"] }'
    : '"*.{ts,tsx,mts}": { loaders: ["toolwright/loader"] }';
  const [fileName = target.path("next.config.mjs")] = target.configsOf("next");
  changes.edit(fileName, "added toolwright/loader", (text) => {
    if (text.includes("toolwright/")) return text;
    const config = new ConfigFile(fileName, text || "export default {};\n");
    const { exported } = config;
    const turbopack = propertyOf(exported, "turbopack");
    const options = config.objectAt(turbopack?.initializer);
    // Next.js refuses to build with a `webpack` function and no `turbopack`, so such a project builds with webpack.
    if (propertyOf(exported, "webpack") || target.hasScriptLike(/\bnext .*--webpack/)) {
      const webpackRule = '{ test: /\\.[cm]?[jt]sx?$/, enforce: "pre", use: "toolwright/loader" }';
      changes.advice.add(
        `In the webpack(config) of ${shortPath(fileName)}, add: config.module.rules.push(${webpackRule});`,
      );
    }
    if (exported && !turbopack) return config.append(exported, `turbopack: { rules: { ${rule} } }`);
    if (options && !propertyOf(options, "rules")) return config.append(options, `rules: { ${rule} }`);
    changes.advice.add(`Add this to ${shortPath(fileName)}: turbopack: { rules: { ${rule} } }`);
    return text;
  });
}

const BUN_PRELOAD = 'preload = ["toolwright/bun"]';

function setUpBun({ changes, folder }: Package): void {
  changes.edit(`${folder}/bunfig.toml`, "created, with toolwright/bun", (text) => {
    if (text && !text.includes("toolwright/bun")) {
      changes.advice.add(`In bunfig.toml, add ${BUN_PRELOAD} at the top, and again under [test].`);
    }
    return text || `${BUN_PRELOAD}\n\n[test]\n${BUN_PRELOAD}\n`;
  });
}

/** Says whether a bundler, and not the compiler, builds the package. */
export function setUpBundlers(target: Package): boolean {
  const has = (name: string): boolean =>
    target.dependsOn(name) || target.runs(name) || target.configsOf(name).length > 0;
  for (const bundler of BUNDLERS) {
    // There the plugin could only fail the build.
    if (bundler.name === "tsup" && has("tsup") && usesSwcInTsup(target)) target.changes.advice.add(SWC_IN_TSUP);
    else setUpBundler(target, bundler);
  }
  if (has("next")) setUpNext(target);
  if (target.runs("bun") || target.dependsOn("@types/bun")) setUpBun(target);
  if (target.hasScriptLike(/\bbun build\b/)) {
    const call = 'Bun.build({ ..., plugins: [toolwright()] }), with toolwright from "toolwright/bun"';
    target.changes.advice.add(
      `The "bun build" command takes no plugins. In its place, run a script that calls ${call}.`,
    );
  }
  return has("next") || BUNDLERS.some(({ name }) => name !== "vitest" && has(name));
}
