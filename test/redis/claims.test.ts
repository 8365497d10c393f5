import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { expectOneCopyToEnd, expectOneWinnerOfTwenty } from "../agent/refunds.ts";
import { temporaryFolder } from "../agent/support.ts";

test("twenty processes race to resume one approval through SET NX, and it runs once", async () => {
  const folder = temporaryFolder();
  await expectOneWinnerOfTwenty({ REDIS_URL: process.env.REDIS_URL, XDG_STATE_HOME: folder });
  expect(readdirSync(folder)).toEqual([]);
});

test("if a call is closed while its process still runs, only one copy of the run ends", () =>
  expectOneCopyToEnd({ REDIS_URL: process.env.REDIS_URL }));
