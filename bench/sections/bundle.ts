import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build, type Plugin } from "esbuild";
import { withinLimit } from "../measuring/report.ts";
import type { Row, Section } from "../measuring/section.ts";
import { PEERS } from "../projects/order-tools.ts";
import { orderAgent } from "../projects/project.ts";

/** Leaves out the provider's package, and the chunks of toolwright that hold its bundled copy. */
const withoutProvider: Plugin = {
  name: "without-provider",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(@anthropic-ai\/sdk|@ai-sdk\/anthropic)$/ }, () => ({ external: true }));
    onLoad({ filter: /toolwright[\\/]dist[\\/]/ }, ({ path }) =>
      readFileSync(path, "utf8").includes("THIRD-PARTY-NOTICES") ? { contents: 'export * from "provider";' } : null,
    );
  },
};

async function gzippedKb(entry: string, plugins: Plugin[]): Promise<number> {
  const settings = { bundle: true, minify: true, format: "esm", platform: "node", write: false } as const;
  const { outputFiles } = await build({ ...settings, entryPoints: [entry], external: ["provider"], plugins });
  return gzipSync(Buffer.concat(outputFiles.map((file) => file.contents)), { level: 9 }).length / 1000;
}

async function row(measure: string, plugins: Plugin[], limit: number): Promise<Row> {
  const values = { toolwright: await gzippedKb(orderAgent("toolwright", 1), plugins) };
  for (const peer of PEERS) Object.assign(values, { [peer]: await gzippedKb(orderAgent(peer, 1), plugins) });
  return { measure, values, comparison: withinLimit(values.toolwright, limit) };
}

export default {
  title: "A one-tool agent, bundled into one minified file",
  measure: async () => [
    await row("With the provider's SDK, KB gzipped", [], 70),
    await row("Without it, KB gzipped", [withoutProvider], 13),
  ],
} satisfies Section;
