/** An Agent as the tool of another. Its calls are child calls, so their events and pauses reach the outer run. */
import type { Nesting, ParentCall } from "../call/nesting.ts";
import { unnamedAgent } from "../errors/runs.ts";
import type { RunEvent } from "../loop/run.ts";
import { type RunState, waitingIn } from "../loop/state.ts";
import type { Json, JsonSchema } from "../spec/spec.ts";
import { makeParentTool } from "../toolbox/define-tool.ts";
import { DEFINITION } from "../tools/definition.ts";
import type { Tool } from "../tools/tool.ts";
import type { ToolOptions } from "../tools/tool-options.ts";
import { Runner } from "./runner.ts";
import { type AgentParts, type Launch, setUp, start } from "./setup.ts";

/** The options of `agent.asTool(...)`: those of any tool. `name` defaults to the Agent's. */
export type AsToolOptions = ToolOptions & { description: string };

const INPUT: JsonSchema = {
  type: "object",
  properties: {
    task: { type: "string", description: "What to do, with all the context that it needs.", pattern: "\\S" },
  },
  required: ["task"],
  additionalProperties: false,
};

async function launch(agent: AgentParts, task: string, { settings, saved, answers }: ParentCall): Promise<Launch> {
  const options = { deps: settings.deps, signal: settings.signal };
  if (saved === undefined) return start(agent, task, options);
  const state = saved as unknown as RunState;
  return { setup: await setUp(agent, { tools: [], output: undefined }, options, state), state, answers };
}

async function runAgent(agent: AgentParts, task: string, parent: ParentCall): ReturnType<Nesting["run"]> {
  const { emit, showsErrors } = parent.settings;
  const watcher = (event: RunEvent<unknown>): void => {
    if (event.type === "step-end") parent.addUsage(event.usage);
    if (event.type !== "end") emit?.(event);
  };
  const runner = new Runner(await launch(agent, task, parent), { watcher, showsErrors, isChild: true });
  try {
    const run = await runner.run();
    if (run.status === "paused") return { waiting: waitingIn(run.state.calls), saved: run.state as unknown as Json };
    const output = runner.end?.status === "done" ? runner.end.output : undefined;
    // A `run` middleware may have given another answer.
    return { result: output && output.value === run.output ? output.text : run.output };
  } finally {
    if (runner.end?.status !== "paused") runner.end?.state.shown.forEach(parent.show);
  }
}

/** `partsNow` gives the Agent as it is at each call. */
export function agentAsTool(
  { name, description, ...options }: AsToolOptions,
  partsNow: () => AgentParts,
): Tool<string> {
  if (!name) throw unnamedAgent();
  return makeParentTool<string>(
    { name, description, schema: INPUT, options: { timeout: Number.POSITIVE_INFINITY, ...options } },
    {
      childTools: () => partsNow().tools.map((tool) => tool[DEFINITION]),
      run: (args, parent) => runAgent(partsNow(), args.task, parent),
    },
  );
}
