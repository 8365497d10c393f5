/** One worker for a file's tests. Each run has activities of its own, which a test can replace as a deploy would. */
import { randomUUID } from "node:crypto";
import { activityInfo } from "@temporalio/activity";
import { Client, Connection } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { Agent, defineTool, type Message, type Model, type Task } from "toolwright";
import { type AgentActivitiesOptions, agentActivities, type StartAgentOptions, startAgent } from "toolwright/temporal";
import { type RecordedRequest, type ScriptedTurn, scriptedModel } from "toolwright/testing";
import { afterAll, expect } from "vitest";
import { probeFrom } from "../support/probe.ts";
import { bundlePath } from "./project.ts";

/** What the worker has logged as a warning or an error. */
export const logged: { message: string; meta?: Record<string, unknown> }[] = [];
Runtime.install({
  logger: new DefaultLogger("WARN", (entry) => void logged.push(entry)),
  telemetryOptions: { logging: { forward: {} } },
});

const address = process.env.TEMPORAL_ADDRESS as string;
export const taskQueue = randomUUID();
// Only to fetch whole histories.
const channelArgs = { "grpc.max_receive_message_length": 1e8 };
export const client = new Client({ connection: await Connection.connect({ address, channelArgs }) });

/** By the first part of a workflow's id. */
const deployed = new Map<string, (name: string, given: never) => Promise<unknown>>();

function dispatch(name: string, given: never) {
  const [id = ""] = activityInfo().workflowExecution?.workflowId.split("/") ?? [];
  return deployed.get(id)?.(name, given);
}

const names = Object.keys(agentActivities({ agent: new Agent(scriptedModel([])) }));
const connection = await NativeConnection.connect({ address });

export const createWorker = (taskQueue: string, activities: object) =>
  Worker.create({ connection, taskQueue, workflowBundle: { codePath: bundlePath }, activities });

const dispatchers = names.map((name) => [name, (given: never) => dispatch(name, given)]);
const worker = await createWorker(taskQueue, Object.fromEntries(dispatchers));
const running = worker.run();

afterAll(async () => {
  worker.shutdown();
  await running;
  await Promise.all([connection.close(), client.connection.close()]);
});

export interface Hosting extends AgentActivitiesOptions {
  /** Each step goes to a worker that has seen nothing of the run. */
  isCold?: boolean;
  /** Called when an activity has done its work, and before Temporal hears of that. */
  afterActivity?(name: string): void;
}

export function deploy(id: string, agent: Agent, { isCold, afterActivity, ...options }: Hosting = {}) {
  const warm = agentActivities({ agent }, options);
  deployed.set(id, async (name, given) => {
    const activities = isCold ? agentActivities({ agent }, options) : warm;
    const result = await activities[name](given);
    afterActivity?.(name);
    return result;
  });
}

export function start<Output = string>(
  agent: Agent,
  task: string | Task<Output> = "Go.",
  { hosting, ...options }: Partial<StartAgentOptions> & { hosting?: Hosting } = {},
) {
  const id = randomUUID();
  deploy(id, agent, hosting);
  return startAgent(client, "agent", task, { id, taskQueue, ...options });
}

export const probe = probeFrom(defineTool);

export const call = (tool: string, id?: string) => ({ tool, args: { id } });

/** The text of each result in `messages`. An error's starts with "! ". */
export const resultsIn = (messages: readonly Message[]): string[] =>
  messages.flatMap(({ role, content }) =>
    role === "tool" ? content.map(({ isError, text }) => (isError ? "! " : "") + text) : [],
  );

/** A last turn that answers with all the results. */
export const report = ({ messages }: RecordedRequest): string => resultsIn(messages).join(" | ");

export const agentOf = (turns: ScriptedTurn[], options = {}) => new Agent(scriptedModel(turns), options);

/** A model that calls `tool` until there are `count` results, and then says `count`. It keeps nothing. */
export const repeating = (tool: string, count: number): Model => ({
  generate(request) {
    const done = resultsIn(request.messages).length;
    return scriptedModel([done < count ? call(tool, `${done}`) : `${done}`]).generate(request);
  },
});

export async function failure(work: Promise<unknown>) {
  const error = await work.then(
    () => "It did not fail.",
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(Error);
  return error as Error & { code: string };
}

/** The history of each execution of a run, the first one first. */
export async function historiesOf(id: string) {
  const histories = [];
  let execution: string | undefined;
  do {
    const history = await client.workflow.getHandle(id, execution).fetchHistory();
    histories.unshift(history);
    execution = history.events?.[0]?.workflowExecutionStartedEventAttributes?.continuedExecutionRunId || undefined;
  } while (execution);
  return histories;
}

/** Every payload and every other text in a run's histories. */
export async function textInHistory(id: string): Promise<string> {
  const textsIn = (value: unknown): string[] => {
    if (value instanceof Uint8Array) return [Buffer.from(value).toString()];
    if (typeof value === "object" && value) return Object.values(value).flatMap(textsIn);
    return typeof value === "string" ? [value] : [];
  };
  return textsIn(await historiesOf(id)).join("\n");
}
