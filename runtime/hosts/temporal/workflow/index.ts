/** `toolwright/temporal/workflow`. It runs in Temporal's sandbox, so all that it imports is static and needs no platform. */
import { condition, defineQuery, defineSignal, setHandler, workflowInfo } from "@temporalio/workflow";
import { checkNames } from "../../../base/check-names.ts";
import { emptyTask, unreadableHistory, wrongOption } from "../../../errors/runs.ts";
import { newerRun, notAChild } from "../../../errors/temporal.ts";
import type { Json } from "../../../spec/spec.ts";
import {
  AGENT_WORKFLOW,
  type AgentRequest,
  checkSize,
  MAX_INPUT_BYTES,
  openingText,
  READ_QUERY,
  RELEASE_SIGNAL,
  type SavedRun,
  VERSION,
} from "../protocol.ts";
import { activities, HEARTBEAT_MS, toFailure } from "./activities.ts";
import { DurableRun } from "./run.ts";

export type { AgentRequest };

function readRequest(request: AgentRequest): SavedRun {
  if (typeof request !== "object" || !request) throw wrongOption("args", "one object, as in [{ agent, task }]");
  checkNames(AGENT_WORKFLOW, request, ["agent", "task", "input", "system", "history", "output"]);
  const { agent, task, input, system = "", history = [], output } = request;
  if (typeof task !== "string" || !task.trim()) throw emptyTask();
  if (typeof system !== "string") throw wrongOption("system", "text");
  if (!Array.isArray(history)) throw unreadableHistory("The history is not a list.");
  checkSize("input", input, MAX_INPUT_BYTES);
  const prompt = { system, output: output === undefined ? undefined : { name: output } };
  const text = openingText(prompt, [...history, { role: "user", content: task }]);
  return { v: VERSION, agent, input: input as Json, typed: !!prompt.output, log: { pages: [], text } };
}

/** Runs an agent, and gives its answer. `startAgent` starts it, and your own workflow can run it as a child. */
export async function agentWorkflow<Output = string>(request: AgentRequest): Promise<Output> {
  const given: AgentRequest | SavedRun = Object(request);
  // Outside the `try`, this fails only the task, so that a newer worker takes the run.
  if ("v" in given && given.v > VERSION) throw newerRun(given.v);
  try {
    if (workflowInfo().workflowType !== AGENT_WORKFLOW) throw notAChild();
    return (await new DurableRun("v" in given ? given : readRequest(request)).run()) as Output;
  } catch (error) {
    throw toFailure(error);
  }
}

/**
 * Holds a part of a long conversation for the run `owner`, which starts it. It stays open as long as that run does,
 * since Temporal deletes closed workflows after a while.
 */
export async function agentPage(text: string, owner: string): Promise<void> {
  let isReleased = false;
  setHandler(defineQuery<string>(READ_QUERY), () => text);
  setHandler(defineSignal(RELEASE_SIGNAL), () => {
    isReleased = true;
  });
  // A run that was terminated has released nothing.
  const { toolwrightIsRunning } = activities(HEARTBEAT_MS, { retry: { maximumInterval: "1 hour" } });
  while (!(await condition(() => isReleased, "7 days"))) {
    if (!(await toolwrightIsRunning(owner))) return;
  }
}
