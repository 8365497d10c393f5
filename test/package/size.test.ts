import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { root } from "../support/packed.ts";

/** The one `import()` that every run on Anthropic makes. */
const ADAPTER = /dist\/runtime\/connect\.js$/;

test("our own code that a plain run loads, adapter included, is at most 36 KB minified and gzipped", async () => {
  const contents = 'import { Agent } from "./dist/index.js"; await new Agent("anthropic/x").do("Hi");';
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: root },
    absWorkingDir: root,
    external: ["#anthropic-sdk", "@anthropic-ai/sdk"],
    ...{ bundle: true, minify: true, splitting: true, format: "esm", platform: "node", outdir: "out" },
    ...{ write: false, metafile: true },
  });
  const isEntry = (entryPoint = "") => entryPoint === "<stdin>" || ADAPTER.test(entryPoint);
  const loaded = new Set(Object.keys(metafile.outputs).filter((chunk) => isEntry(metafile.outputs[chunk].entryPoint)));
  expect(loaded.size).toBe(2);
  for (const chunk of loaded) {
    for (const { path, kind, external } of metafile.outputs[chunk].imports) {
      if (kind === "import-statement" && !external) loaded.add(path);
    }
  }
  const files = outputFiles.filter(({ path }) => [...loaded].some((chunk) => path.endsWith(chunk)));
  expect(gzipSync(Buffer.concat(files.map((file) => file.contents)), { level: 9 }).length).toBeLessThanOrEqual(36_000);
});
