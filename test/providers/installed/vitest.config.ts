/**
 * Needs Node 22. Runs these tests on the packed package, and with them those of `fromAiSdkModel` on AI SDK 7 and those
 * of the finance kit on yahoo-finance2 4.
 */
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vitest/config";
import toolwright from "../../../transformer/routes/vite.ts";
import { install, pack, root } from "../../support/packed.ts";

const here = join(root, "test/providers/installed");
const cache = join(here, ".cache");
rmSync(cache, { recursive: true, force: true });
mkdirSync(cache);
install(pack(cache), cache);

const ENTRY = /(?:\/runtime\/(?:hosts\/(ai-sdk)\/)?index\.ts|^toolwright(?:\/(.+))?)$/;

const packedAndLatest: Plugin = {
  name: "packed-and-latest",
  enforce: "pre",
  resolveId(id) {
    const entry = ENTRY.exec(id);
    if (entry) return join(cache, `node_modules/toolwright/dist/${entry[1] ?? entry[2] ?? "index"}.js`);
    return id.startsWith("@ai-sdk/") ? this.resolve(id, join(here, "package.json")) : undefined;
  },
};

export default defineConfig({
  root,
  plugins: [packedAndLatest, toolwright()],
  test: {
    include: ["test/providers/installed/*.test.ts", "test/ai-sdk/model.test.ts", "test/finance/*.test.ts"],
    testTimeout: 180_000,
    hookTimeout: 120_000,
  },
});
