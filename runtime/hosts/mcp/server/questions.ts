/**
 * The forms that are before a user. Answers come back with a random ticket, which fits one caller's call with the same
 * arguments and is spent once. All that it stands for stays on the server.
 */
import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import { canonicalJson } from "../../../base/plain-json.ts";
import { sha256 } from "../../../base/sha256.ts";
import type { CallRequest } from "../../../call/step.ts";
import { createLedgerInMemory, type Ledger, markAsked, spendAsked } from "../../../policies/claims.ts";
import { callerOf, type Exchange, OPEN_MS } from "./exchange.ts";
import type { Form } from "./forms.ts";

const MAX_OPEN = 10_000;
/** Of arguments, forms and saved child calls together. */
const MAX_CHARS = 30_000_000;

/** A call that waits for its own answer, or for those of its children. */
export interface Question extends Pick<CallRequest, "callId" | "pause" | "children"> {
  tries: number;
}

/** What a ticket stands for: a question, or a call that has finished and whose result is being shown. */
export type Subject = Question | { finished: CallToolResult };

interface Open {
  subject: Subject;
  ledger: Ledger;
  /** Aborts when the ticket is dropped, which ends a request that still waits for its answer. */
  dropped: AbortController;
}

const keyOf = ({ context, served, input }: Exchange): Promise<string> =>
  sha256(canonicalJson([callerOf(context).identity, served.listed.name, input]));

/** The names of a reply's forms, and of the responses to them. */
export const formName = (index: number): string => (index === 0 ? "answer" : `answer${index + 1}`);

export class Questions {
  readonly #open = new LRUCache<string, Open>({
    max: MAX_OPEN,
    maxSize: MAX_CHARS,
    ttl: OPEN_MS,
    ttlAutopurge: true,
    dispose({ ledger, dropped }) {
      void ledger.delete();
      dropped.abort();
    },
  });

  async ask(exchange: Exchange, forms: readonly Form[], subject: Subject): Promise<InputRequiredResult> {
    const { inputRequired } = exchange.sdk;
    const ticket = crypto.randomUUID();
    const ledger = createLedgerInMemory(ticket);
    await markAsked(ledger, await keyOf(exchange));
    const size = Math.min(JSON.stringify([exchange.input, forms, subject]).length, MAX_CHARS);
    this.#open.set(ticket, { subject, ledger, dropped: new AbortController() }, { size });
    const requests = forms.map((form, index) => [formName(index), inputRequired.elicit(form)]);
    return inputRequired({ inputRequests: Object.fromEntries(requests), requestState: ticket });
  }

  whenDropped(ticket: string): AbortSignal {
    return this.#open.get(ticket)?.dropped.signal ?? AbortSignal.abort();
  }

  /** What the ticket stands for, if this request is the first to answer it, and is the call that was asked about. */
  async spend(exchange: Exchange, ticket: string): Promise<Subject | undefined> {
    const open = this.#open.get(ticket);
    if (!open || (await spendAsked(open.ledger, await keyOf(exchange))) !== "ours") return undefined;
    this.#open.delete(ticket);
    return open.subject;
  }

  close(): void {
    this.#open.clear();
  }
}
