import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/packed.ts";

test.each(["false", "true"])("signatures.ts and these tests type-check, experimentalDecorators %s", (isLegacy) => {
  const tsc = join(root, "node_modules/typescript-7/bin/tsc");
  const args = [tsc, "-p", join(root, "test/tools"), "--experimentalDecorators", isLegacy];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
