/** Runs these tests on the packed package, in a project that has Temporal's SDK. */
import { join } from "node:path";
import { defineConfig, type Plugin } from "vitest/config";
import toolwright from "../../transformer/routes/vite.ts";
import { root } from "../support/packed.ts";
import { project } from "./project.ts";

const packed: Plugin = {
  name: "packed",
  enforce: "pre",
  resolveId(id) {
    return /^toolwright(\/|$)/.test(id) ? this.resolve(id, join(project, "package.json")) : undefined;
  },
};

const { transform, ...plugin } = toolwright();
const compiling = { ...plugin, transform: { ...transform, filter: { id: /due\.ts$/ } } };

export default defineConfig({
  root,
  plugins: [packed, compiling],
  test: {
    include: ["test/temporal/*.test.ts"],
    globalSetup: ["test/support/state-folder.ts", "test/temporal/setup.ts"],
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
