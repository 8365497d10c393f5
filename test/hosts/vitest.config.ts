/** Needs Node 22. Runs these tests, and those of `toAiSdkTools` again on AI SDK 7, with the packed package in the source's place. */
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vitest/config";
import toolwright from "../../transformer/routes/vite.ts";
import { install, pack, root } from "../support/packed.ts";

const here = join(root, "test/hosts");
const cache = join(here, ".cache");
rmSync(cache, { recursive: true, force: true });
mkdirSync(cache);
install(pack(cache), cache);

const packedAndLatest: Plugin = {
  name: "packed-and-latest",
  enforce: "pre",
  resolveId(id) {
    const entry = /\/runtime\/(?:hosts\/)?(?:([\w-]+)\/)?index\.ts$/.exec(id);
    if (entry) return join(cache, `node_modules/toolwright/dist/${entry[1] ?? "index"}.js`);
    return /^(ai$|@ai-sdk\/)/.test(id) ? this.resolve(id, join(here, "package.json")) : undefined;
  },
};

export default defineConfig({
  root,
  plugins: [packedAndLatest, toolwright()],
  test: {
    include: ["test/hosts/*.test.ts", "test/ai-sdk/{tools,standard-schema}.test.ts"],
    globalSetup: "test/support/state-folder.ts",
    env: { OPENAI_AGENTS_DISABLE_TRACING: "1" },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
