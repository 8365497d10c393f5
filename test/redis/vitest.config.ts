import { defineConfig } from "vitest/config";

if (!process.env.REDIS_URL) {
  throw new Error("These tests need a Redis server. Start one, and set REDIS_URL, such as redis://127.0.0.1:6379.");
}

export default defineConfig({
  test: { include: ["test/redis/*.test.ts"], testTimeout: 60_000, hookTimeout: 60_000 },
});
