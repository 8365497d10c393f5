import { defineConfig } from "vitest/config";

if (!process.env.POSTGRES_URL) {
  throw new Error("These tests need a Postgres server. Set POSTGRES_URL, such as postgres://postgres@127.0.0.1:5432.");
}

export default defineConfig({
  test: { include: ["test/postgres/*.test.ts"], testTimeout: 60_000, hookTimeout: 60_000 },
});
