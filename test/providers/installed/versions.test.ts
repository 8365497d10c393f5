/** Shows that this suite runs on what it is meant to. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { PROVIDERS } from "../../ai-sdk/providers.ts";

test("the providers are those of AI SDK 7", async () => {
  for (const start of Object.values(PROVIDERS)) expect((await start([])).model.specificationVersion).toBe("v4");
});

test("the packed package finds yahoo-finance2 4, on Node 22 or later", () => {
  const found = createRequire(new URL(".cache/node_modules/toolwright/", import.meta.url)).resolve("yahoo-finance2");
  const manifest = JSON.parse(readFileSync(found.replace(/(?<=yahoo-finance2\/).*/, "package.json"), "utf8"));
  expect(manifest.version).toMatch(/^4\./);
  expect(Number.parseInt(process.versions.node, 10)).toBeGreaterThanOrEqual(22);
});
