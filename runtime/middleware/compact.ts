/**
 * Keeps a long conversation within the model's window. A summary is saved on the first message that it does not cover,
 * or on the tool results that end what it covers. Requests start from the latest summary; the transcript stays whole.
 */
import { modelOf } from "../agent/model-choice.ts";
import { checkNames } from "../base/check-names.ts";
import { wrongOption } from "../errors/runs.ts";
import type { Message, Middleware, Model, ModelCall, ModelChoice, ModelReply, NextModel } from "../index.ts";
import { addUsage, NO_USAGE, promptTokens } from "../model/usage.ts";
import { isOverflow, summarise } from "./summary.ts";
import { fixedTokens, tokensInMessage, tokensInMessages } from "./tokens.ts";

/** The options of `compact`. */
export interface CompactOptions {
  /** Summarises once a request would have this many tokens. By default, three quarters of the model's window. */
  atTokens?: number | undefined;
  /** The model that writes the summaries. The run's own by default. */
  model?: ModelChoice | undefined;
}

/** For a model that does not say how large its window is. */
const ASSUMED_WINDOW = 128_000;

/** The rest of the window is for the reply, and for the error of an estimate. */
const WINDOW_SHARE = 0.75;

/** The latest turns stay as they are, up to this share of `atTokens`. */
const KEPT_SHARE = 0.25;

/** A conversation as it is sent: a summary, and the messages after it. */
interface View {
  summary: string;
  recent: readonly Message[];
  /** `summary` as a message, and then `recent`. */
  messages: readonly Message[];
}

/** By the message that keeps the summary. A model does its work on a message once, if it is the same object. */
const summaryMessages = new WeakMap<Message, Message>();

/** By the last message of a request: how many tokens the provider counted, over our estimate. */
const corrections = new WeakMap<Message, number>();

const limitFor = (model: Model): number => (model.contextWindow ?? ASSUMED_WINDOW) * WINDOW_SHARE;

function summaryMessage(summary: string): Message {
  const text = `The conversation so far was long, so here is a summary of it:\n\n${summary}`;
  return { role: "user", content: [{ type: "text", text }] };
}

function viewOf(messages: readonly Message[]): View {
  const index = messages.findLastIndex((message) => message.summary);
  const holder = messages[index];
  if (!holder?.summary) return { summary: "", recent: messages, messages };
  const opening = summaryMessages.get(holder) ?? summaryMessage(holder.summary);
  summaryMessages.set(holder, opening);
  const recent = messages.slice(holder.role === "tool" ? index + 1 : index);
  return { summary: holder.summary, recent, messages: [opening, ...recent] };
}

const estimate = (request: ModelCall, view: View): number => fixedTokens(request) + tokensInMessages(view.messages);

/** How many of `recent` to summarise, so that about `keptTokens` stay. A call is never parted from its results. */
function cutIn(recent: readonly Message[], keptTokens: number, maxTokens: number): number {
  let cut = recent.length;
  let tokens = 0;
  for (let index = recent.length - 1; index >= 0; index--) {
    const message = recent[index] as Message;
    tokens += tokensInMessage(message);
    if (message.role === "tool") continue;
    // The last turn stays whatever its size, unless it is results that fill the window by themselves.
    const isLastTurn = cut === recent.length && (tokens <= maxTokens || recent.at(-1)?.role !== "tool");
    if (tokens > keptTokens && !isLastTurn) break;
    cut = index;
  }
  return cut;
}

/** Summarises old turns before the window is full, and once more if a request still overflows it. */
export function compact(options: CompactOptions = {}): Middleware {
  checkNames("compact()", options, ["atTokens", "model"]);
  const { atTokens } = options;
  if (atTokens !== undefined && !(atTokens > 0)) throw wrongOption("atTokens", "a number above 0");
  const writer = options.model === undefined ? undefined : modelOf(options.model);

  /** `view` with its first `cut` messages in the summary. */
  async function shorten(request: ModelCall, next: NextModel, view: View, cut: number): Promise<View> {
    const model = writer ?? request.model;
    const summariser = { request, next, model, pieceTokens: Math.min(limitFor(model), atTokens ?? Infinity) };
    const summary = await summarise(summariser, view.summary, view.recent.slice(0, cut));
    const recent = view.recent.slice(cut);
    request.saveSummary((recent[0] ?? view.recent.at(-1)) as Message, summary);
    return { summary, recent, messages: [summaryMessage(summary), ...recent] };
  }

  async function send(request: ModelCall, next: NextModel, view: View): Promise<ModelReply> {
    const reply = await next({ ...request, messages: view.messages });
    const counted = promptTokens(addUsage(NO_USAGE, reply.usage));
    const last = view.recent.at(-1);
    if (last) corrections.set(last, Math.max(1, counted / estimate(request, view)));
    return reply;
  }

  return {
    async model(request, next) {
      let view = viewOf(request.messages);
      const measured = view.recent.findLast((message) => corrections.has(message));
      const limit = (atTokens ?? limitFor(request.model)) / ((measured && corrections.get(measured)) ?? 1);
      if (estimate(request, view) >= limit) {
        const cut = cutIn(view.recent, limit * KEPT_SHARE, Math.max(limit, limitFor(request.model)));
        // Where the prompt and the tools fill most of the limit, a summary at every step would gain nothing.
        const isWorthIt = tokensInMessages(view.recent.slice(0, cut)) >= limit * KEPT_SHARE;
        if (isWorthIt) view = await shorten(request, next, view, cut);
      }
      try {
        return await send(request, next, view);
      } catch (error) {
        // The window is smaller than was thought, so only a last turn that is a small part of the request stays.
        const cut = cutIn(view.recent, 0, estimate(request, view) * KEPT_SHARE);
        if (!isOverflow(error) || cut === 0) throw error;
        return send(request, next, await shorten(request, next, view, cut));
      }
    },
  };
}
