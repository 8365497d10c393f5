/** Spends the open answers of a run that will not go on. */
import { claimsUnavailable, runOver, stateSpent } from "../errors/resume.ts";
import type { RunState, StateClaims } from "../loop/state.ts";
import type { Message, ToolResultPart } from "../model/messages.ts";
import { type Claims, CUSTOM, type Ledger } from "../policies/claims.ts";
import { messagesOf } from "./open-calls.ts";
import { FINISHED, ledgerNamed, spendClosing, spendState } from "./run-claims.ts";

const CANCELLED = "This call was cancelled before it was answered, so it did not run.";

/** Only the one who has won the state can know that a call did not run. */
async function spendCalls(parts: ToolResultPart[], ledger: Ledger, hasWon: boolean): Promise<ToolResultPart[]> {
  const closed: ToolResultPart[] = [];
  for (const { open, ...part } of parts) {
    const isUnspent = open && (await ledger.claim(String(open.key)));
    closed.push(isUnspent && hasWon && !open.hasBegun ? { ...part, text: CANCELLED } : part);
  }
  return closed;
}

async function retire(ledger: Ledger, { key }: StateClaims): Promise<void> {
  await spendClosing(ledger, key);
  await ledger.delete();
}

/** For `history`. A call that cannot be cancelled here keeps its text, which becomes "outcome unknown". */
export async function cancelOpenCalls(parts: ToolResultPart[], custom: Claims | undefined): Promise<ToolResultPart[]> {
  const claims = Object(parts.find((part) => part.open)?.open?.claims) as StateClaims;
  try {
    const ledger = await ledgerNamed(String(claims.store), custom);
    if (!ledger) return parts;
    const hasWon = (await spendState(ledger, claims)) === "ours";
    const closed = await spendCalls(parts, ledger, hasWon);
    if (hasWon) await retire(ledger, claims);
    return closed;
  } catch {
    // A store that is down must not stop the conversation.
    return parts;
  }
}

/** `agent.cancel`. Gives the conversation, with each open call closed. */
export async function cancelRun(state: RunState, custom: Claims | undefined): Promise<Message[]> {
  const { claims } = state;
  if (claims?.store === FINISHED) throw runOver();
  const ledger = claims && (await ledgerNamed(claims.store, custom));
  if (!ledger) throw claimsUnavailable(claims?.store === CUSTOM);
  const verdict = await spendState(ledger, claims);
  if (verdict === "never-asked") throw claimsUnavailable(true);
  if (verdict === "spent") throw (await ledger.isGone()) ? runOver() : stateSpent();

  const messages = [...messagesOf(state)];
  const last = messages.at(-1);
  if (last?.role === "tool") messages.splice(-1, 1, { ...last, content: await spendCalls(last.content, ledger, true) });
  await retire(ledger, claims);
  return messages;
}
