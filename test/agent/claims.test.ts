/** However often a state is resumed, a side effect happens once. */
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import type { AgentOptions, Answer, Claims, RunState, Step } from "../../runtime/index.ts";
import { type Responder, toolCall } from "../support/stand-in/index.ts";
import { failure, never, probe, resultsIn, setUp, sharedClaims, stored, temporaryFolder } from "./support.ts";

const APPROVE = { approve: true } as const;

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

async function paused(options: AgentOptions = {}) {
  const { tool, runs } = probe("pay", { requiresConfirmation: true });
  const script: Responder = ({ messages }) => (messages.length === 1 ? [toolCall("pay", {}, "a")] : "Ok");
  const { agent, another } = await setUp(script, { tools: [tool], ...options });
  const { state } = await agent.run("Go");
  const resume = (answer: Answer, settings = options) =>
    another({ tools: [tool], ...settings }).resume(stored(state), { a: answer });
  return { resume, runs };
}

test.each<[Answer, Answer]>([
  [APPROVE, APPROVE],
  [{ deny: "No." }, APPROVE],
  [APPROVE, { deny: "No." }],
  [{ result: 1 }, { result: 1 }],
  [{ error: "Lost." }, APPROVE],
])("after %j, %j throws", async (first, second) => {
  const { resume, runs } = await paused();
  await resume(first);
  await expect(resume(second)).rejects.toMatchObject({ code: "already-answered" });
  expect(runs).toHaveLength(first === APPROVE ? 1 : 0);
});

test("another machine refuses and names the option, and a store that never saw the question refuses too", async () => {
  const { resume, runs } = await paused();
  vi.stubEnv("XDG_STATE_HOME", temporaryFolder());
  await expect(resume(APPROVE)).rejects.toMatchObject({
    code: "claims-unavailable",
    message: expect.stringContaining('"claims"'),
  });
  const elsewhere = await paused({ claims: sharedClaims() });
  const claims = sharedClaims();
  await expect(elsewhere.resume(APPROVE, { claims })).rejects.toMatchObject({ code: "claims-unavailable" });
  await expect(elsewhere.resume(APPROVE, { claims })).rejects.toMatchObject({ code: "already-answered" });
  expect([runs, elsewhere.runs]).toEqual([[], []]);
  expect((await elsewhere.resume(APPROVE)).status).toBe("done");
});

test("a state saved under the user's claims is refused without them", async () => {
  const { resume } = await paused({ claims: sharedClaims() });
  await expect(resume(APPROVE, {})).rejects.toMatchObject({ code: "claims-unavailable" });
});

test("claims are kept in memory where no folder is writable", async () => {
  const file = join(temporaryFolder(), "file");
  writeFileSync(file, "");
  vi.stubEnv("XDG_STATE_HOME", file);
  const { resume, runs } = await paused();
  await Promise.allSettled([resume(APPROVE), resume(APPROVE)]);
  expect(runs).toHaveLength(1);
});

test.each<[string, () => Promise<unknown>]>([
  ["fails", () => Promise.reject(new Error("Down"))],
  ["gives no boolean", async () => ({ rowCount: 0 })],
  ["never answers", () => vi.advanceTimersByTimeAsync(10_000).then(never)],
])("a store that %s runs nothing and spends nothing", async (_, claim) => {
  const { resume, runs } = await paused({ claims: sharedClaims() });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  await expect(resume(APPROVE, { claims: { claim } as Claims })).rejects.toMatchObject({ code: "claims-failed" });
  vi.useRealTimers();
  expect(runs).toEqual([]);
  expect((await resume(APPROVE)).status).toBe("done");
});

/** A model that looks, pays and answers, and is down while `outage.isOn`. */
async function paying() {
  const [look, pay, outage] = [probe("look"), probe("pay"), { isOn: false }];
  const turns = [[toolCall("look")], [toolCall("pay")], "Paid."];
  const script: Responder = ({ messages: { length } }) =>
    outage.isOn && length > 1 ? { status: 400 } : (turns[(length - 1) / 2] ?? "");
  return { runs: pay.runs, outage, ...(await setUp(script, { tools: [look.tool, pay.tool] })) };
}

test("a failed state goes on once, and the error of a second resume has the way on after a crash", async () => {
  const { agent, api, outage, runs } = await paying();
  outage.isOn = true;
  const first = (await failure(agent.do("Go"))).run.state;
  await failure(agent.resume(first));
  outage.isOn = false;
  const requests = api.requests.length;
  const second = await failure(agent.resume(stored(first)));
  expect([second.code, api.requests.length]).toEqual(["already-resumed", requests]);
  expect((await agent.resume(second.run.state)).output).toBe("Paid.");
  expect(runs).toHaveLength(1);
});

test.each(["at once", "after the run"])("a finished run's checkpoint, read %s, is refused", async (when) => {
  const { agent, runs } = await paying();
  const steps: Pick<Step, "state">[] = [];
  await agent.do("Go", { onStep: (step) => void steps.push(when === "at once" ? { state: step.state } : step) });
  await expect(agent.resume(steps[0]?.state as RunState)).rejects.toMatchObject({ code: "already-answered" });
  expect(runs).toHaveLength(1);
});

test.each(["at once", "later"])("a checkpoint read %s does not repeat what a crashed run did next", async (when) => {
  const { agent, api, runs } = await paying();
  const steps: Pick<Step, "state">[] = [];
  const onStep = (step: Step) => {
    steps.push(when === "at once" ? { state: step.state } : step);
    return { stop: step.step === 2 };
  };
  await failure(agent.do("Go", { onStep }));
  const error = await failure(agent.resume(steps[0]?.state as RunState));
  expect(error.code).toBe("already-resumed");
  expect((await agent.resume(error.run.state)).output).toBe("Paid.");
  expect(resultsIn(api.requests.at(-1))).toEqual([expect.stringContaining("unknown")]);
  expect(runs).toHaveLength(1);
});

test("only a run whose state is read writes to the state folder, for its owner alone", async () => {
  const folder = temporaryFolder();
  vi.stubEnv("XDG_STATE_HOME", folder);
  const { agent } = await paying();
  const { run } = await failure(agent.do("Go", { onStep: ({ usage }) => ({ stop: usage.inputTokens > 10 }) }));
  expect(readdirSync(folder)).toEqual([]);
  const id = run.state.runId;
  expect(statSync(join(folder, "toolwright/claims", id)).mode & 0o777).toBe(0o700);
});

test("finished runs leave no file, also with an onStep that reads its state", async () => {
  const folder = temporaryFolder();
  vi.stubEnv("XDG_STATE_HOME", folder);
  const { resume } = await paused({ onStep: (step) => void JSON.stringify(step) });
  expect(readdirSync(join(folder, "toolwright/claims"))).toHaveLength(1);
  await resume(APPROVE);
  expect(readdirSync(join(folder, "toolwright/claims"))).toEqual([]);
  await expect(resume(APPROVE)).rejects.toMatchObject({ code: "already-answered" });
});

test("under the user's claims too, a finished run's last checkpoint is refused before any request", async () => {
  const { another, api } = await paying();
  const agent = another({ tools: [probe("look").tool, probe("pay").tool], claims: sharedClaims() });
  const states: RunState[] = [];
  await agent.do("Go", { onStep: ({ state }) => void states.push(state) });
  expect([(await failure(agent.resume(states[1] as RunState))).code, api.requests.length]).toEqual([
    "already-resumed",
    3,
  ]);
});
