/** Compiled, never run. */
import { expectTypeOf } from "vitest";
import { z } from "zod";
import { Agent, type RunError, type RunState, schemaOf, Task, type Tool } from "../../../runtime/index.ts";
import { scriptedModel, testContext } from "../../../runtime/testing/index.ts";

interface Deps {
  user: string;
}
declare const state: RunState;
declare const error: RunError;
const deps = { user: "ada" };
const plain = new Agent({ model: scriptedModel([]) });
const needy = new Agent<Deps>("anthropic/claude-sonnet-5-6", {
  preHook: ({ context }) => void expectTypeOf(context.deps).toEqualTypeOf<Deps>(),
});
const typed = new Task({ description: "Total?", output: schemaOf<{ at: Date }>() });
const output = z.object({ total: z.string().transform(Number) });

expectTypeOf(await plain.do("Go")).toEqualTypeOf<string>();
expectTypeOf(await plain.do(new Task("Go"), { deps: 1 })).toEqualTypeOf<string>();
expectTypeOf(await needy.printDo(typed, { deps })).toEqualTypeOf<{ at: Date }>();
expectTypeOf(await plain.do(new Task({ description: "Go", output }))).toEqualTypeOf<{ total: number }>();
expectTypeOf(plain.asTool({ description: "Helps." })).toEqualTypeOf<Tool<string>>();
expectTypeOf(testContext({ deps }).deps).toEqualTypeOf<Deps>();
expectTypeOf(error.run.state).toEqualTypeOf<RunState>();
await new Agent<Deps | undefined>("anthropic/claude-sonnet-5-6").do("Go");

const run = await needy.resume(state, { a: { approve: true } }, { deps, output });
if (run.status === "done") expectTypeOf(run.output).toEqualTypeOf<{ total: number }>();
else expectTypeOf(run.output).toEqualTypeOf<undefined>();
await plain.do("More", { history: run.messages, onPending: () => ({ approve: true }), onStep: () => {} });

for await (const event of plain.stream(typed)) {
  if (event.type === "end") expectTypeOf(event.run.output).toEqualTypeOf<{ at: Date } | undefined>();
}

// @ts-expect-error: deps are required
await needy.do("Go");
// @ts-expect-error: deps are required
needy.stream("Go", {});
// @ts-expect-error: deps are required
await needy.resume(state, {});
// @ts-expect-error: deps have a type
await needy.run("Go", { deps: { user: 1 } });
// @ts-expect-error: a denial is { deny }
await plain.resume(state, { a: { approve: false } });
// @ts-expect-error: a resumed run has its own history
await plain.resume(state, {}, { history: [] });
// @ts-expect-error: the record is read-only
delete plain.registeredAgentTools.find;
// @ts-expect-error: plain text is no typed answer
export const unchecked: { total: number } = await plain.do("Go");
// @ts-expect-error: nor is the answer of a task with no schema
export const unschemed: { total: number } = await plain.do(new Task("Go"));
// @ts-expect-error: nor that of a resume with no schema
export const resumed: { total: number } | undefined = (await plain.resume(state)).output;
