/**
 * The forms that are before a user. An answer comes back with a random ticket, which fits one call with the same
 * arguments and is spent once. All that it stands for stays on the server.
 */
import { isDeepStrictEqual } from "node:util";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import { ToolwrightError } from "../../../errors/classes.ts";
import type { Pause } from "../../../policies/policy.ts";
import type { Answer } from "../../../tools/types.ts";
import { type Exchange, OPEN_MS, type Reply, type Returned, refusal } from "./exchange.ts";
import { answerFrom, type Form, formFor, formOf } from "./forms.ts";

const MOST_OPEN = 10_000;
const MOST_CHARS = 50_000_000;
const MOST_TRIES = 3;

const NOT_SHOWN: CallToolResult = {
  content: [{ type: "text", text: "Done. The result is for the user alone, and could not be shown." }],
};

interface Question {
  pause: Pause;
  callId: string;
  tries: number;
}

/** A call that waits for an answer, or one that has finished and whose result is being shown. */
type Subject = Question | { finished: CallToolResult };

type Proceed = (question: Question, answer: Answer) => Promise<Reply>;

export class Questions {
  readonly #open = new LRUCache<string, { call: string; subject: Subject }>({
    max: MOST_OPEN,
    ttl: OPEN_MS,
    maxSize: MOST_CHARS,
    sizeCalculation: ({ call }) => call.length,
  });

  ask(exchange: Exchange, question: Question, fault = ""): Reply {
    const form = formFor(exchange.tool.name, question.pause);
    return this.#send(exchange, { ...form, message: `${form.message}\n${fault}`.trim() }, question);
  }

  /** Shows `text` to the user. The tool has run, so `finished` is the result whatever becomes of the form. */
  show(exchange: Exchange, text: string, finished: CallToolResult): Reply {
    return this.#send(exchange, formOf(text), { finished });
  }

  async resume(exchange: Exchange, returned: Returned, proceed: Proceed): Promise<Reply> {
    const { tool, input } = exchange;
    const { response } = returned;
    const ticket = String(returned.ticket);
    const open = this.#open.get(ticket);
    this.#open.delete(ticket);
    if (!open || !isDeepStrictEqual(JSON.parse(open.call), JSON.parse(JSON.stringify([tool.name, input])))) {
      return refusal(
        "This answer was already used, has expired or is for another call, so nothing ran now. An earlier request may have run the call.",
      );
    }
    const { subject } = open;
    if ("finished" in subject) return response ? subject.finished : NOT_SHOWN;
    if (!response) return refusal(`"${tool.name}" did not run: no answer came from the user.`);
    const answer = answerFrom(subject.pause, response);
    try {
      return await proceed(subject, answer);
    } catch (error) {
      if (!(error instanceof ToolwrightError && error.code === "invalid-answer")) throw error;
      // The message quotes what the user typed, so only the user gets it.
      if (subject.tries < MOST_TRIES)
        return this.ask(exchange, { ...subject, tries: subject.tries + 1 }, error.message);
      return refusal(`"${tool.name}" did not run: the user's answer did not fit, in ${MOST_TRIES} tries.`);
    }
  }

  #send({ sdk, tool, input }: Exchange, form: Form, subject: Subject): Reply {
    const ticket = crypto.randomUUID();
    this.#open.set(ticket, { call: JSON.stringify([tool.name, input]), subject });
    return sdk.inputRequired({ inputRequests: { answer: sdk.inputRequired.elicit(form) }, requestState: ticket });
  }
}
