/** Takes one request through the call pipeline. */

import type { InputRequiredResult } from "@modelcontextprotocol/server";
import type { Lane } from "../../../call/lane.ts";
import type { CallSettings, Outcome, PreparedCall } from "../../../call/outcome.ts";
import { prepareCall } from "../../../call/prepare.ts";
import { requireDeps } from "../../../toolbox/bound-tool.ts";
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

function settingsFor({ options }: Service, exchange: Exchange, callId: string): CallSettings {
  const { mcpReq, http } = exchange.context;
  const deps = http?.authInfo?.extra?.deps ?? options.deps;
  requireDeps([exchange.tool], deps);
  return { runId: callId, callId, deps, signal: mcpReq.signal, hooks: options, onProgress: progressReporter(exchange) };
}

async function finish(service: Service, exchange: Exchange, prepared: PreparedCall, callId: string): Promise<Reply> {
  const { tool } = exchange;
  if (prepared.status === "paused") {
    if (canAsk(exchange)) return (await questionsOf(service)).ask(exchange, { pause: prepared, callId, tries: 1 });
    return refusal(
      `"${tool.name}" did not run: it needs an answer from the user, and this MCP client cannot ask for one (elicitation).`,
    );
  }
  const outcome: Outcome = prepared.status === "ready" ? await prepared.run() : prepared;
  const { result, shown } = await toCallResult(tool, outcome, service.options);
  return shown ? (await questionsOf(service)).show(exchange, shown, result) : result;
}

async function start(service: Service, exchange: Exchange, returned?: Returned): Promise<Reply> {
  const { tool, input } = exchange;
  // Clients hand all of a result to their model. A form is the only thing that reaches the user alone.
  if (tool.options.showResult === true && !canAsk(exchange)) {
    return refusal(
      `"${tool.name}" did not run: its result is for the user alone, and this MCP client cannot show one (elicitation).`,
    );
  }
  if (returned) {
    return (await questionsOf(service)).resume(exchange, returned, {
      prepare: (callId, answer) => prepareCall(tool, input, { ...settingsFor(service, exchange, callId), answer }),
      finish: (callId, prepared) => finish(service, exchange, prepared, callId),
    });
  }
  const callId = crypto.randomUUID();
  return finish(service, exchange, await prepareCall(tool, input, settingsFor(service, exchange, callId)), callId);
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
