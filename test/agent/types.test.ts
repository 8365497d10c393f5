import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { root } from "../support/packed.ts";

test("the public signatures accept and refuse what types/signatures.ts says", () => {
  const args = ["node_modules/typescript-7/bin/tsc", "-p", "test/agent/types"];
  expect(spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" })).toMatchObject({ stdout: "", status: 0 });
});
