/** A run that one process has paused for an approval, for others to resume. */
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, vi } from "vitest";
import { toolCall } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { program } from "./program.ts";
import { resultsIn, temporaryFolder } from "./support.ts";

type Step = "resume" | "stream" | "crash" | "stall" | "close";

export async function pausedRefund(env: object = {}) {
  const api = await standIn((request) => resultsIn(request)[0] ?? [toolCall("refund", {}, "a")]);
  const [start, folder] = [program("refunds"), temporaryFolder()];
  const launch = (step: string) => start([step, folder], { ...api.env, ...env });
  expect(await launch("pause").ended).toEqual({ code: 0, output: "undefined\n" });

  /** Starts a process for each step, lets them all go at one moment, and gives what each printed, sorted. */
  async function race(...steps: Step[]): Promise<string[]> {
    const racers = steps.map(launch);
    await Promise.all(racers.map(({ child, ended }) => Promise.race([once(child.stdout, "data"), ended])));
    for (const { child } of racers) child.stdin.end();
    const endings = await Promise.all(racers.map(({ ended }) => ended));
    return endings.map(({ output }) => output.replace("ready\n", "").trim()).sort();
  }
  const ledger = () => readFileSync(`${folder}/ledger`, "utf8");
  return { race, ledger, goOn: () => writeFileSync(`${folder}/go-on`, "") };
}

export async function expectOneCopyToEnd(env: object = {}): Promise<void> {
  const { race, ledger, goOn } = await pausedRefund(env);
  const stalled = race("stall");
  await vi.waitFor(ledger, { timeout: 30_000 });
  expect(await race("close")).toEqual(["It went through."]);
  goOn();
  expect(await stalled).toEqual(["already-resumed"]);
  expect(ledger()).toBe("refund\n");
}

export async function expectOneWinnerOfTwenty(env: object = {}): Promise<void> {
  const { race, ledger } = await pausedRefund(env);
  const steps = Array.from({ length: 20 }, (_, index): Step => (index % 2 ? "resume" : "stream"));
  expect(await race(...steps)).toEqual(["Done.", ...Array(19).fill("already-answered")]);
  expect(ledger()).toBe("refund\n");
}
