/** Takes one request through the dispatch. All the connections of one server share this. */
import type { ServerContext } from "@modelcontextprotocol/server";
import { callTool } from "../../../call/call-tool.ts";
import { requireDeps } from "../../../call/host-options.ts";
import { nestingOf, withChildTools } from "../../../call/nesting.ts";
import type { CallRequest, StepSettings } from "../../../call/step.ts";
import { REFUSALS, refusedCall } from "../../../errors/mcp.ts";
import { NO_USAGE } from "../../../model/usage.ts";
import type { RunInfo, Straggler } from "../../../policies/policy.ts";
import { pausesOf } from "../../../spec/options.ts";
import type { ToolDefinition } from "../../../tools/definition.ts";
import { traceIn } from "../trace.ts";
import type { Asker, Proceed } from "./asker.ts";
import { toCallResult } from "./content.ts";
import { callerOf, canAsk, clientOf, type Exchange, type Reply, refusal } from "./exchange.ts";
import type { McpServerOptions } from "./options.ts";
import { progressReporter } from "./progress.ts";
import { Sequencer } from "./sequencer.ts";

const mayBeExclusive = (definition: ToolDefinition): boolean =>
  !!definition.options.sequential || pausesOf(definition.options).length > 0 || !!nestingOf(definition);

const hidesResult = ({ options }: ToolDefinition): boolean => options.showResult === true;

/** Whether the tool, or one that it calls, has a result that no model may read. */
const hasHiddenResult = (definition: ToolDefinition): boolean =>
  nestingOf(definition) ? withChildTools([definition]).some(hidesResult) : hidesResult(definition);

export class Service {
  readonly #options: McpServerOptions;
  readonly #sequencer: Sequencer | undefined;
  #asker: Promise<Asker> | undefined;

  constructor(definitions: readonly ToolDefinition[], options: McpServerOptions) {
    this.#options = options;
    this.#sequencer = definitions.some(mayBeExclusive) ? new Sequencer() : undefined;
  }

  /** To a server, each request is a run. */
  runOf(context: ServerContext, runId: string): RunInfo {
    const deps = callerOf(context).deps ?? this.#options.deps;
    return { runId, step: 0, usage: NO_USAGE, deps, signal: context.mcpReq.signal };
  }

  async answer(exchange: Exchange): Promise<Reply> {
    const { definition } = exchange.served;
    // Clients hand all of a result to their model. A form is the only thing that reaches the user alone.
    if (hasHiddenResult(definition) && !canAsk(exchange))
      return refusal(refusedCall(definition.name, REFUSALS.cannotShow));
    const proceed: Proceed = (answered) => this.#inOrder(exchange, answered, true);
    const { requestState, inputResponses } = exchange.context.mcpReq;
    const ticket = requestState();
    if (ticket) return (await this.#loadAsker()).resume(exchange, String(ticket), inputResponses, proceed);
    const reply = await this.#inOrder(exchange, { callId: crypto.randomUUID() }, false);
    return "inputRequests" in reply ? (await this.#loadAsker()).follow(exchange, reply, proceed) : reply;
  }

  async close(): Promise<void> {
    (await this.#asker)?.close();
  }

  #loadAsker(): Promise<Asker> {
    this.#asker ??= import("./asker.ts").then(({ Asker }) => new Asker(this.#options.deps));
    return this.#asker;
  }

  /** A call holds back others only while it runs. They go on while a form is before the user. */
  #inOrder(exchange: Exchange, given: Parameters<Proceed>[0], isAnswered: boolean): Promise<Reply> {
    const step = (stragglers?: Set<Straggler>): Promise<Reply> => this.#step(exchange, given, stragglers);
    return this.#sequencer?.run(clientOf(exchange), exchange.served.definition, isAnswered, step) ?? step();
  }

  async #step(
    exchange: Exchange,
    given: Parameters<Proceed>[0],
    stragglers: Set<Straggler> | undefined,
  ): Promise<Reply> {
    const { served, input, context } = exchange;
    const { definition } = served;
    const { callId } = given;
    const settings: StepSettings = Object.assign(this.runOf(context, callId), {
      host: this.#options,
      trace: traceIn(context.mcpReq._meta),
      onProgress: progressReporter(exchange, this.#options),
      stragglers,
    });
    requireDeps([definition], settings.deps);
    const request: CallRequest = { id: callId, tool: definition.name, input, ...given };
    const { change, outcome } = await callTool(definition, request, settings);
    const { result, pause, children } = change;
    if (!result || !outcome) {
      if (!canAsk(exchange)) return refusal(refusedCall(definition.name, REFUSALS.cannotAsk, !!children));
      return (await this.#loadAsker()).ask(exchange, { callId, pause, children, tries: 1 });
    }
    const finished = await toCallResult(exchange, outcome, result);
    if (!result.shown || !hasHiddenResult(definition)) return finished;
    return (await this.#loadAsker()).show(exchange, result.shown, finished);
  }
}
