import { gzipSync } from "node:zlib";
import { type BuildOptions, build, type Metafile } from "esbuild";
import { withinLimit } from "../measuring/report.ts";
import type { Row, Section } from "../measuring/section.ts";
import { PEERS } from "../projects/order-tools.ts";
import { orderAgent } from "../projects/project.ts";

/** Only the provider's own package is left out. Our adapter for it counts. */
const WITHOUT_PROVIDER: BuildOptions = {
  plugins: [
    {
      name: "without-provider",
      setup({ onResolve }) {
        onResolve({ filter: /^(@anthropic-ai\/sdk|@ai-sdk\/anthropic|#anthropic-sdk)($|\/)/ }, () => ({
          external: true,
        }));
      },
    },
  ],
};

/** The one `import()` that every run on Anthropic makes. */
const ADAPTER = /toolwright\/dist\/runtime\/connect\.js$/;

/** The chunks of the program and the adapter, with all that they import at once. */
function loadedChunks({ outputs }: Metafile, entry: string): Set<string> {
  const isLoaded = (entryPoint = "(none)"): boolean => entry.endsWith(entryPoint) || ADAPTER.test(entryPoint);
  const loaded = new Set(Object.keys(outputs).filter((chunk) => isLoaded(outputs[chunk]?.entryPoint)));
  for (const chunk of loaded) {
    for (const { path, kind, external } of outputs[chunk]?.imports ?? []) {
      if (kind === "import-statement" && !external) loaded.add(path);
    }
  }
  return loaded;
}

async function gzippedKb(entry: string, options: BuildOptions): Promise<number> {
  const settings = { bundle: true, minify: true, format: "esm", platform: "node", outdir: "out" } as const;
  const { outputFiles, metafile } = await build({
    ...settings,
    ...options,
    entryPoints: [entry],
    write: false,
    metafile: true,
  });
  const chunks = [...loadedChunks(metafile, entry)];
  const files = outputFiles.filter(({ path }) => chunks.some((chunk) => path.endsWith(chunk)));
  const inputs = chunks.flatMap((chunk) => Object.keys(metafile.outputs[chunk]?.inputs ?? {}));
  const lacksAdapter = entry.includes("toolwright-agent") && !inputs.some((input) => ADAPTER.test(input));
  if (files.length === 0 || lacksAdapter) throw new Error(`A part of ${entry} was not counted.`);
  return gzipSync(Buffer.concat(files.map((file) => file.contents)), { level: 9 }).length / 1000;
}

async function row(measure: string, options: BuildOptions, limit?: number): Promise<Row> {
  const values = { toolwright: await gzippedKb(orderAgent("toolwright", 1), options) };
  for (const peer of PEERS) Object.assign(values, { [peer]: await gzippedKb(orderAgent(peer, 1), options) });
  return { measure, values, ...(limit && { comparison: withinLimit(values.toolwright, limit) }) };
}

export default {
  isExact: true,
  title: "A one-tool agent, bundled and minified",
  measure: async () => [
    await row("One file with the provider's SDK, KB gzipped", {}, 85),
    await row("One file without it, KB gzipped", WITHOUT_PROVIDER),
    await row("What a plain run loads of that, KB gzipped", { ...WITHOUT_PROVIDER, splitting: true }, 25),
  ],
} satisfies Section;
