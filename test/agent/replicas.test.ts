/** Random deploys, edits, cancellations and stale or copied states, on two replicas and through a sub-agent. */
import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { Agent, type Answer, defineTool, type Message, type Model, type Run, RunError } from "../../runtime/index.ts";
import { reordered } from "../providers/support.ts";
import { sharedClaims } from "./support.ts";

const action = fc.record({
  does: fc.constantFrom("resume", "resume", "resume", "resume", "resume", "twice", "deploy", "cancel", "history"),
  /** How many states back. Most actions use the latest. */
  age: fc.constantFrom(0, 0, 0, 1, 2),
  replica: fc.nat(1),
  answers: fc.array(fc.constantFrom("approve", "approve", "edit", "deny", "none"), { minLength: 4, maxLength: 4 }),
});
const scenario = fc.record({
  turns: fc.array(fc.array(fc.constantFrom("pay", "pay", "inOrder", "clerk"), { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 2,
  }),
  hasOwnClaims: fc.boolean(),
  actions: fc.array(action, { minLength: 3, maxLength: 12 }),
});
type Scenario = typeof scenario extends fc.Arbitrary<infer Value> ? Value : never;

/** Makes the calls of `turnsFor(task)`, one turn after another. A call's id is its `ref`. */
const modelOf = (turnsFor: (task: string) => [tool: string, ref: string][][]): Model => ({
  async generate({ messages }) {
    const task = Object(messages.findLast(({ role }) => role === "user")?.content[0]).text;
    const calls = turnsFor(task)[messages.filter(({ role }) => role === "assistant").length];
    if (!calls) return { content: [{ type: "text", text: "Done." }], stop: "end" };
    const content = calls.map(([tool, id]) => ({
      type: "tool-call",
      id,
      tool,
      input: tool === "clerk" ? { task: id } : { ref: id },
    }));
    return { content: content as never, stop: "tool-calls" };
  },
});

const seen = new Set<string>();

async function play({ turns, hasOwnClaims, actions }: Scenario): Promise<void> {
  const executed: { ref: string; cents: number }[] = [];
  const approved: unknown[] = [];
  const histories: Message[][] = [];
  const claims = hasOwnClaims ? sharedClaims() : undefined;

  function deploy(version: number): Agent {
    const input = z.object({ ref: z.string(), cents: z.int().default(version) });
    const run = (args: z.infer<typeof input>) => tick(executed.push(args)).then(() => "Paid.");
    const config = { description: "Pays.", input, requiresConfirmation: true, run };
    const pay = defineTool({ name: "pay", ...config });
    const inner = modelOf((task) => [[["pay", `${task}x`]], [["pay", `${task}y`]]]);
    const clerk = new Agent(inner, { name: "clerk", tools: [pay] }).asTool({ description: "Pays twice." });
    const planned = turns.map((tools, step) =>
      tools.map((tool, place): [string, string] => [tool, `r${step}${place}`]),
    );
    const tools = [pay, defineTool({ name: "inOrder", sequential: true, ...config }), clerk];
    return new Agent(
      modelOf((task) => (task === "Go" ? planned : [])),
      { tools, claims },
    );
  }

  let version = 1;
  const replicas = [deploy(version), deploy(version)];
  const paused: Pick<Run, "pending" | "state" | "messages">[] = [await (replicas[0] as Agent).run("Go")];

  async function resume(agent: Agent, from: (typeof paused)[0], choices: string[]): Promise<void> {
    const given: unknown[] = [];
    const answers: Record<string, Answer> = {};
    for (const [index, { id, args }] of from.pending.entries()) {
      const choice = choices[index];
      const edited = { ...args, cents: 777 };
      if (choice === "deny") answers[id] = { deny: "No." };
      if (choice === "approve") answers[id] = { approve: true };
      if (choice === "edit") answers[id] = { approve: true, args: edited };
      if (choice === "approve" || choice === "edit") given.push(choice === "edit" ? edited : args);
    }
    const run = await agent.resume(reordered(from.state), answers).catch((error) => {
      seen.add(error.code);
      expect(error.code).toBe("already-answered");
      return error instanceof RunError ? error.run : undefined;
    });
    // Only the answers of a resume that went on count as approvals.
    if (!run) return;
    approved.push(...given);
    seen.add(run.pending.some((call) => call.changed) ? "changed" : run.status);
    if (run.status === "done") histories.push(run.messages);
    else paused.push(run);
  }

  for (const { does, age, replica, answers } of actions) {
    const agent = replicas[replica] as Agent;
    const from = paused[Math.max(0, paused.length - 1 - age)] as (typeof paused)[0];
    if (does === "deploy") replicas[replica] = deploy(++version);
    if (does === "resume") await resume(agent, from, answers);
    if (does === "twice") await Promise.all(replicas.map((each) => resume(each, from, answers)));
    if (does === "history") histories.push((await agent.run("Stop", { history: reordered(from.messages) })).messages);
    if (does === "cancel") histories.push(await agent.cancel(from.state).catch(() => []));
  }

  const refs = executed.map(({ ref }) => ref);
  expect([...new Set(refs)]).toEqual(refs);
  for (const args of executed) expect(approved).toContainEqual(args);
  for (const part of histories.flat().flatMap((message) => (message.role === "tool" ? message.content : []))) {
    if (/cancelled/.test(part.text)) seen.add("cancelled");
    if (/(did|was|had) not run/.test(part.text)) expect(refs.filter((ref) => ref.startsWith(part.id))).toEqual([]);
    if (part.text.endsWith("Paid.")) expect(refs).toContain(part.id);
  }
  if (refs.some((ref) => ref.endsWith("y"))) seen.add("second inner call");
}

test("each execution matches one approval exactly, none repeats, and no history denies one", async () => {
  await fc.assert(fc.asyncProperty(scenario, play), { seed: 11, numRuns: Number(process.env.CASES ?? 120) });
  const endings = ["done", "paused", "changed", "cancelled", "already-answered", "second inner call"];
  expect([...seen]).toEqual(expect.arrayContaining(endings));
});
