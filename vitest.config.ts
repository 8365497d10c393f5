import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import toolwright from "./transformer/routes/vite.ts";

const limits = { testTimeout: 60_000, hookTimeout: 120_000, silent: "passed-only" } as const;
const elsewhere = [
  "**/node_modules/**",
  "test/redis/**",
  "test/temporal/**",
  "test/sdks/**",
  "test/postgres/**",
  "test/matrix/**",
  "test/hosts/**",
  "test/chat/installed/**",
  "test/providers/installed/**",
  "test/{tools,mcp,ai-sdk}/**",
];

export default defineConfig({
  test: {
    maxWorkers: Math.min(availableParallelism(), 8),
    globalSetup: "test/support/state-folder.ts",
    projects: [
      { test: { name: "plain", include: ["test/**/*.test.ts"], exclude: elsewhere, ...limits } },
      // These tests declare real tools, which the plugin compiles as it would a user's.
      {
        plugins: [toolwright()],
        test: { name: "compiled", include: ["test/{tools,mcp,ai-sdk}/*.test.ts"], ...limits },
      },
    ],
  },
});
