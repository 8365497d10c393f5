/** The agents that the sections on start and step race: each peer in both of its current majors, bundled or not. */
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { root } from "../../test/support/packed.ts";
import { type Contender, orderTools } from "./order-tools.ts";
import { compileProgram, orderAgent } from "./project.ts";

export const AI_SDKS = ["AI SDK 6", "AI SDK 7"] as const;

export type Racer = Exclude<Contender, "AI SDK"> | (typeof AI_SDKS)[number];

/** The repository's own tests run on version 6, so it is installed there. One copy of zod serves it and the tools. */
export function useAiSdk6(folder: string): string {
  for (const name of ["ai", "@ai-sdk/anthropic", "zod"]) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, "node_modules", name), link, "junction");
  }
  return folder;
}

export function onAiSdk6(program: string): string {
  useAiSdk6(dirname(program));
  return program;
}

const compiled = new Map<string, string>();

/** What `make` gives, made once a run. */
export function once(key: string, make: () => string): string {
  const path = compiled.get(key) ?? make();
  compiled.set(key, path);
  return path;
}

export function agentOf(racer: Racer, count: number): string {
  if (racer === "AI SDK 7") return orderAgent("AI SDK", count);
  if (racer !== "AI SDK 6") return orderAgent(racer, count);
  return once(`${racer} ${count}`, () => onAiSdk6(compileProgram("AI SDK", "agent", orderTools("AI SDK", count))));
}

/** `program` and all that it imports, in one minified file. */
export function bundled(program: string): string {
  return once(`bundled ${program}`, () => {
    const outfile = program.replace(/\.js$/, ".bundle.js");
    // Some peers have CommonJS dependencies that require Node's modules.
    const js = 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';
    buildSync({
      entryPoints: [program],
      outfile,
      bundle: true,
      minify: true,
      format: "esm",
      platform: "node",
      banner: { js },
    });
    return outfile;
  });
}
