/** Takes one request through the call pipeline. */

import type { InputRequiredResult } from "@modelcontextprotocol/server";
import type { Lane } from "../../../base/lane.ts";
import { callTool } from "../../../call/call-tool.ts";
import { requireDeps } from "../../../call/host-options.ts";
import type { CallRequest, StepSettings } from "../../../call/step.ts";
import { NO_USAGE } from "../../../model/usage.ts";
import { DEFINITION } from "../../../tools/definition.ts";
import { traceIn } from "../trace.ts";
import { toCallResult } from "./content.ts";
import { canAsk, declaredInRequest, type Exchange, OPEN_MS, type Reply, type Returned, refusal } from "./exchange.ts";
import type { ServeMcpOptions } from "./options.ts";
import { progressReporter } from "./progress.ts";
import type { Questions } from "./questions.ts";

/** What all the connections of one server share. */
export interface Service {
  options: ServeMcpOptions;
  lane: Lane | undefined;
  questions?: Promise<Questions>;
}

function questionsOf(service: Service): Promise<Questions> {
  service.questions ??= import("./questions.ts").then(({ Questions }) => new Questions());
  return service.questions;
}

function settingsFor({ options }: Service, exchange: Exchange, callId: string): StepSettings {
  const { mcpReq, http } = exchange.context;
  const deps = http?.authInfo?.extra?.deps ?? options.deps;
  requireDeps([exchange.tool[DEFINITION]], deps);
  const report = progressReporter(exchange);
  const emit: StepSettings["emit"] = (event) => {
    if (event.type === "tool-progress" && event.parent === undefined) report(event.value);
  };
  const trace = traceIn(mcpReq._meta);
  return { runId: callId, step: 0, usage: NO_USAGE, deps, signal: mcpReq.signal, host: options, emit, trace };
}

async function step(
  service: Service,
  exchange: Exchange,
  given: Pick<CallRequest, "callId" | "pause" | "answer">,
): Promise<Reply> {
  const { tool, input } = exchange;
  const { callId } = given;
  const request = { ...given, id: callId, tool: tool.name, input };
  const { change, outcome } = await callTool(tool[DEFINITION], request, settingsFor(service, exchange, callId));
  if (!change.result || !outcome) {
    const { pause } = change;
    if (pause && canAsk(exchange)) return (await questionsOf(service)).ask(exchange, { pause, callId, tries: 1 });
    return refusal(
      `"${tool.name}" did not run: it needs an answer from the user, and this MCP client cannot ask for one (elicitation).`,
    );
  }
  const { result, shown } = await toCallResult(tool, outcome, change.result);
  return shown ? (await questionsOf(service)).show(exchange, shown, result) : result;
}

async function start(service: Service, exchange: Exchange, returned?: Returned): Promise<Reply> {
  const { tool } = exchange;
  // Clients hand all of a result to their model. A form is the only thing that reaches the user alone.
  if (tool.options.showResult === true && !canAsk(exchange)) {
    return refusal(
      `"${tool.name}" did not run: its result is for the user alone, and this MCP client cannot show one (elicitation).`,
    );
  }
  if (!returned) return step(service, exchange, { callId: crypto.randomUUID() });
  const questions = await questionsOf(service);
  return questions.resume(exchange, returned, ({ callId, pause }, answer) =>
    step(service, exchange, { callId, pause, answer }),
  );
}

const isForm = (reply: Reply): reply is InputRequiredResult => "inputRequests" in reply;

/** Other calls go on while a form is before the user. */
const inTurn = (service: Service, exchange: Exchange, returned?: Returned): Promise<Reply> =>
  service.lane?.run(exchange.tool.options.sequential, () => start(service, exchange, returned)) ??
  start(service, exchange, returned);

/** A 2026 client gets a form as the reply, and repeats its request with the answer. A 2025 client is asked meanwhile. */
export async function answerCall(service: Service, exchange: Exchange): Promise<Reply> {
  const { requestState, inputResponses, send, signal } = exchange.context.mcpReq;
  const ticket = requestState();
  let reply = await inTurn(service, exchange, ticket ? { ticket, response: inputResponses?.answer } : undefined);
  while (isForm(reply) && !declaredInRequest(exchange)) {
    const params = reply.inputRequests?.answer?.params;
    const response = await send({ method: "elicitation/create", params }, { signal, timeout: OPEN_MS }).catch(() => {});
    reply = await inTurn(service, exchange, { ticket: reply.requestState, response });
  }
  return reply;
}
