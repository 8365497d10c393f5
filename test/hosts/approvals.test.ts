import { execFile } from "node:child_process";
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchFolder } from "../tools/support.ts";

test("one approval that reaches four processes runs once, and leaves no file", async () => {
  const program = fileURLToPath(new URL(".cache/approval.mjs", import.meta.url));
  copyFileSync(new URL("approval-program.mjs", import.meta.url), program);
  const env = { XDG_STATE_HOME: scratchFolder() };
  const run = async (...args: string[]) =>
    (await promisify(execFile)(process.execPath, [program, ...args], { env })).stdout.trim();
  const approved = await run();
  const told = await Promise.all([1, 2, 3, 4].map(() => run(approved)));
  expect(told.filter((text) => !text.includes("already used"))).toEqual(["Refunded."]);
  expect(readdirSync(join(env.XDG_STATE_HOME, "toolwright/claims"))).toEqual([]);
});
