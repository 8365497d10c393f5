/** Puts a call's pauses before the user as forms, and goes on with the answers. Loaded with the first form. */
import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";
import { prepareCall } from "../../../call/dispatch.ts";
import { toolBelow } from "../../../call/nesting.ts";
import type { CallRequest } from "../../../call/step.ts";
import { ToolwrightError } from "../../../errors/classes.ts";
import { NOT_SHOWN, REFUSALS, refusedCall, SPENT_ANSWER } from "../../../errors/mcp.ts";
import { NO_USAGE } from "../../../model/usage.ts";
import type { Pause, Waiting } from "../../../policies/policy.ts";
import type { Answer } from "../../../tools/types.ts";
import { callerOf, declaredInRequest, type Exchange, OPEN_MS, type Reply, refusal } from "./exchange.ts";
import { answerFrom, formFor, formOf } from "./forms.ts";
import { formName, type Question, Questions } from "./questions.ts";

const MAX_TRIES = 3;

export type Proceed = (
  call: Pick<CallRequest, "callId" | "pause" | "answer" | "children" | "answers">,
) => Promise<Reply>;

type Responses = Readonly<Record<string, unknown>> | undefined;

/** What each form is about: the call itself, or one of its waiting children. */
const askedIn = ({ served }: Exchange, { pause, children }: Question): Pick<Waiting, "tool" | "pause">[] =>
  children?.waiting ?? [{ tool: served.definition.name, pause: pause as Pause }];

/** A tool's own hidden result is all that it has to say. One that has only called such a tool has its own too. */
function notShown({ served }: Exchange, finished: CallToolResult): CallToolResult {
  const kept = served.definition.options.showResult === true ? [] : finished.content;
  return { ...finished, content: [...kept, { type: "text", text: NOT_SHOWN }] };
}

export class Asker {
  readonly #questions = new Questions();
  readonly #deps: unknown;

  constructor(deps: unknown) {
    this.#deps = deps;
  }

  ask(exchange: Exchange, question: Question, fault = ""): Promise<Reply> {
    const forms = askedIn(exchange, question).map(({ tool, pause }) => formFor(tool, pause, fault));
    return this.#questions.ask(exchange, forms, question);
  }

  /** Shows `text` to the user. The tool has run, so `finished` is the result whatever becomes of the form. */
  show(exchange: Exchange, text: string, finished: CallToolResult): Promise<Reply> {
    return this.#questions.ask(exchange, [formOf(text)], { finished });
  }

  /** A 2026 client gets forms as the reply, and repeats its request with the answers. A 2025 client is asked meanwhile. */
  async follow(exchange: Exchange, first: Reply, proceed: Proceed): Promise<Reply> {
    let reply = first;
    while ("inputRequests" in reply && !declaredInRequest(exchange)) {
      const asking = reply as InputRequiredResult;
      reply = await this.resume(exchange, String(asking.requestState), await this.#send(exchange, asking), proceed);
    }
    return reply;
  }

  async resume(exchange: Exchange, ticket: string, responses: Responses, proceed: Proceed): Promise<Reply> {
    const { name } = exchange.served.definition;
    const subject = await this.#questions.spend(exchange, ticket);
    if (!subject) return refusal(SPENT_ANSWER);
    if ("finished" in subject)
      return responses?.[formName(0)] ? subject.finished : notShown(exchange, subject.finished);
    const { callId, pause, children, tries } = subject;
    const asked = askedIn(exchange, subject);
    if (asked.some((_, index) => !responses?.[formName(index)]))
      return refusal(refusedCall(name, REFUSALS.noAnswer, !!children));
    const answers = asked.map((each, index) => answerFrom(each.pause, responses?.[formName(index)]));
    try {
      if (!children) return await proceed({ callId, pause, answer: answers[0] });
      return await proceed({ callId, children, answers: await this.#forChildren(exchange, children.waiting, answers) });
    } catch (error) {
      if (!(error instanceof ToolwrightError && error.code === "invalid-answer")) throw error;
      // The message quotes what the user typed, so only the user gets it.
      if (tries < MAX_TRIES) return this.ask(exchange, { ...subject, tries: tries + 1 }, error.message);
      return refusal(refusedCall(name, REFUSALS.noFit, !!children));
    }
  }

  close(): void {
    this.#questions.close();
  }

  /** The answers by their children's ids. Throws `invalid-answer` for one that does not fit, before any child runs. */
  async #forChildren(
    { served, context }: Exchange,
    waiting: Waiting[],
    answers: Answer[],
  ): Promise<Record<string, Answer>> {
    const deps = callerOf(context).deps ?? this.#deps;
    const byId = new Map<string, Answer>();
    for (const [index, child] of waiting.entries()) {
      const answer = answers[index] as Answer;
      byId.set(child.id, answer);
      if (!("input" in answer)) continue;
      const settings = { runId: child.id, step: 0, usage: NO_USAGE, deps, signal: context.mcpReq.signal, host: {} };
      const definition = toolBelow(served.definition, [...child.via, child.tool]);
      await prepareCall(definition, { ...child, callId: child.id, answer }, settings);
    }
    return Object.fromEntries(byId);
  }

  /** Asks a 2025 client one form after another. The wait ends when the client leaves, or the ticket is dropped. */
  async #send({ context }: Exchange, { inputRequests = {}, requestState }: InputRequiredResult): Promise<Responses> {
    const { mcpReq, http } = context;
    const endings = [mcpReq.signal, this.#questions.whenDropped(String(requestState)), http?.req?.signal];
    const options = { signal: AbortSignal.any(endings.filter((each) => each !== undefined)), timeout: OPEN_MS };
    const responses: Record<string, unknown> = {};
    for (const [name, { params }] of Object.entries(inputRequests)) {
      responses[name] = await mcpReq.send({ method: "elicitation/create", params }, options).catch(() => {});
      if (!responses[name]) break;
    }
    return responses;
  }
}
