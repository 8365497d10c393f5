import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/node_modules/**", "test/redis/**", "test/matrix/**"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
