import { expect, test } from "vitest";
import { expectOneCopyToEnd, expectOneWinnerOfTwenty, pausedRefund } from "./refunds.ts";

test("twenty processes race to resume one approval, and it runs once", () => expectOneWinnerOfTwenty());

test("resumeStream goes on in another process", async () => {
  expect(await (await pausedRefund()).race("stream")).toEqual(["Done."]);
});

test("a call whose process was killed is not run again, and can be closed once", async () => {
  const { race, ledger } = await pausedRefund();
  expect(await race("crash")).toEqual([""]);
  expect(await race("resume")).toEqual(["already-answered"]);
  expect(await race("close", "close")).toEqual(["It went through.", "already-answered"]);
  expect(ledger()).toBe("refund\n");
});

test("if a call is closed while its process still runs, only one copy of the run ends", () => expectOneCopyToEnd());
