/** Offers Agents to a Temporal worker. */
import { getClient } from "@temporalio/activity";
import { type Agent, PARTS } from "../../agent/agent.ts";
import type { AgentParts } from "../../agent/setup.ts";
import { checkNames } from "../../base/check-names.ts";
import { wrongOption } from "../../errors/runs.ts";
import { notAnAgent, runMiddleware, unknownAgent } from "../../errors/temporal.ts";
import { toSeconds } from "../../spec/options.ts";
import type { StandardSchema } from "../../tools/standard-schema.ts";
import type { Duration } from "../../tools/tool-options.ts";
import { asActivity } from "./activity.ts";
import { outputFinder } from "./outputs.ts";
import { isRunning, releasePages } from "./pages.ts";
import type { Activities } from "./protocol.ts";
import { archive, execution, WorkerSteps } from "./worker-steps.ts";

/** The options of `agentActivities`. */
export interface AgentActivitiesOptions<Deps = unknown, Input = unknown> {
  /** Makes a run's `deps` from its `input`. It is called before each step, on whichever worker takes that step. */
  deps?: ((input: Input, run: { id: string; runId: string; agent: string }) => Deps | Promise<Deps>) | undefined;
  /** The output schemas of typed Tasks, under any names. One from `schemaOf` is needed only by a child workflow. */
  outputs?: Readonly<Record<string, StandardSchema>> | undefined;
  /** A worker that is silent for this long counts as lost. 30 seconds by default. */
  heartbeatTimeout?: Duration | undefined;
}

function checkAgent(name: string, agent: unknown): void {
  const parts: AgentParts | undefined = Object(agent)[PARTS];
  if (!parts) throw notAnAgent(name);
  if (parts.settings.use?.some(({ run, runIsOptional }) => run && !runIsOptional)) throw runMiddleware(name);
}

/** The activities that run `agents`, each under its key. Give them to `Worker.create`, alone or spread among your own. */
export function agentActivities<Deps = unknown, Input = unknown>(
  agents: Readonly<Record<string, Agent<Deps>>>,
  options: AgentActivitiesOptions<Deps, Input> = {},
): Record<string, (given: never) => Promise<unknown>> {
  checkNames("agentActivities()", options, ["deps", "outputs", "heartbeatTimeout"]);
  const { deps, outputs = {}, heartbeatTimeout = 30 } = options;
  const heartbeatMs = Math.round(toSeconds(heartbeatTimeout) * 1000);
  if (!(heartbeatMs >= 1000 && heartbeatMs < Infinity)) throw wrongOption("heartbeatTimeout", 'at least "1s"');
  if (deps !== undefined && typeof deps !== "function")
    throw wrongOption("deps", "a function, such as (input) => deps");
  const byName = new Map(Object.entries(agents ?? {}));
  if (byName.size === 0 || PARTS in agents) throw wrongOption("agents", "Agents by name, such as { support: agent }");
  for (const [name, agent] of byName) checkAgent(name, agent);

  const steps = new WorkerSteps({
    findAgent(name) {
      const agent = byName.get(name);
      if (!agent) throw unknownAgent(name, [...byName.keys()]);
      return Reflect.get(agent, PARTS);
    },
    findOutput: outputFinder(outputs),
    makeDeps: ({ input, runId, agent }) => deps?.(input as Input, { id: execution().workflowId, runId, agent }),
    heartbeatMs,
  });
  const activities: Activities = {
    toolwrightStart: (given) => steps.start(given),
    toolwrightTurn: (given) => steps.turn(given),
    toolwrightCall: (given) => steps.call(given),
    toolwrightCheckAnswers: (given) => steps.checkAnswers(given),
    toolwrightCheckOutput: (given) => steps.checkOutput(given),
    toolwrightOnPending: (given) => steps.onPending(given),
    toolwrightOnStep: (given) => steps.onStep(given),
    toolwrightOnEnd: (given) => steps.onEnd(given),
    toolwrightArchive: archive,
    toolwrightRelease: (pages) => releasePages(getClient(), pages),
    toolwrightIsRunning: (workflowId) => isRunning(getClient(), workflowId),
  };
  return Object.fromEntries(Object.entries(activities).map(([name, work]) => [name, asActivity(work)]));
}
