/** Puts `toolwright/jest` in front of the transformer that each Jest config has. */
import { existsSync } from "node:fs";
import { listOf, type Syntax } from "../../compiler/syntax.ts";
import { shortPath } from "../../project/report.ts";
import { ConfigFile, propertyOf, spanOf } from "./config-object.ts";
import type { Package } from "./package.ts";

/** Lets one parser read JSON too. */
const JSON_PREFIX = "export default ";

const before = (transformer: string): string => `["toolwright/jest", { "use": ${transformer} }]`;

const entryFor = (transformer: string): string =>
  `"\\\\.[cm]?${transformer === "ts-jest" ? "t" : "[jt]"}sx?$": ${before(`"${transformer}"`)}`;

const compilesSource = (value: Syntax | undefined): value is Syntax =>
  /^(ts-jest|babel-jest|@swc\/jest|esbuild-jest)$/.test((value?.elements?.[0] ?? value)?.text ?? "");

function withWrapped({ text }: ConfigFile, transformers: Syntax[]): string {
  return transformers
    .map(spanOf)
    .reduceRight(
      (edited, { start, end }) => edited.slice(0, start) + before(text.slice(start, end)) + edited.slice(end),
      text,
    );
}

function withTransformer(config: ConfigFile, options: Syntax | undefined): string | undefined {
  const { text } = config;
  if (!options || propertyOf(options, "projects") || text.includes("next/jest")) return undefined;
  const transform = propertyOf(options, "transform");
  const preset = propertyOf(options, "preset");
  if (!transform) {
    if (preset && preset.initializer?.text !== "ts-jest") return undefined;
    return config.append(options, `"transform": { ${entryFor(preset ? "ts-jest" : "babel-jest")} }`);
  }
  const entries = listOf(config.objectAt(transform.initializer)?.properties);
  const transformers = entries.map(({ initializer }) => initializer).filter(compilesSource);
  if (transformers.length > 0) return withWrapped(config, transformers);
  // `ts-jest config:init` spreads a preset here. Jest takes the first pattern that matches.
  const start = entries[0]?.getStart();
  const isPlainTsJest = text.includes("createDefaultPreset()") || preset?.initializer?.text === "ts-jest";
  if (start === undefined || !isPlainTsJest) return undefined;
  const gap = /\s*$/.exec(text.slice(0, start))?.[0];
  return `${text.slice(0, start)}${entryFor("ts-jest")},${gap}${text.slice(start)}`;
}

function editConfig({ changes }: Package, fileName: string): void {
  changes.edit(fileName, "added toolwright/jest", (text) => {
    if (text.includes("toolwright/jest")) return text;
    const prefix = fileName.endsWith(".json") ? JSON_PREFIX : "";
    const config = new ConfigFile(prefix ? `${fileName}.js` : fileName, prefix + text);
    const inManifest = (): Syntax | undefined => propertyOf(config.exported, "jest")?.initializer;
    const edited = withTransformer(config, fileName.endsWith("/package.json") ? inManifest() : config.exported);
    if (!edited) {
      const entry = `"\\\\.[cm]?[jt]sx?$": "toolwright/jest"`;
      const other = `To keep your transformer, make the value ${before('"its name"')}.`;
      changes.advice.add(`In ${shortPath(fileName)}, put ${entry} first under "transform". ${other}`);
    }
    return edited?.slice(prefix.length) ?? text;
  });
}

export function setUpJest(target: Package): void {
  const named = target.scripts.flatMap(
    ([, command]) => /\bjest\b.*\s(?:--config|-c)[ =](\S+)/.exec(command)?.[1] ?? [],
  );
  const own = [...target.configsOf("jest"), ...(target.manifest.jest ? [target.path("package.json")] : [])];
  const configs = new Set([...own, ...named.map((path) => target.path(path)).filter(existsSync)]);
  for (const fileName of configs) editConfig(target, fileName);
  if (configs.size === 0 && target.runs("jest")) {
    const text = `{\n  "transform": { ${entryFor("babel-jest")} }\n}\n`;
    target.changes.edit(target.path("jest.config.json"), "created, with toolwright/jest", () => text);
  }
}
