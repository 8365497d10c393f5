/**
 * Approvals, through claims. Nothing of ours travels in the SDK's messages, so a question is known by all that an
 * answer is bound to: the call's id, the tool and the arguments. If any of them changes, it was never asked.
 */
import { canonicalJson } from "../../base/plain-json.ts";
import { sha256 } from "../../base/sha256.ts";
import {
  type Claims,
  createLedger,
  customLedger,
  findLedger,
  type Ledger,
  markAsked,
  spendAsked,
} from "../../policies/claims.ts";
import type { Pause } from "../../policies/policy.ts";
import type { ToolDefinition } from "../../tools/definition.ts";

/** Enough for any time in milliseconds until the year 2248. */
const TIME_BITS = Array.from({ length: 43 }, (_, bit) => 2 ** bit);
const MAX_TIME = 2 ** TIME_BITS.length - 1;

/** Such as `call_0`. A random id that happens to match only costs a ledger that stays. */
const NUMBERED_ID = /(^|[^A-Za-z\d])[a-z]*\d{0,6}$/;

export interface Question {
  key: string;
  /**
   * Set where the provider reuses call ids. The same question can then be open in several chats, so each asking takes a
   * slot, and the ledger stays: made anew, it would take an approval that was spent in the old one.
   */
  mayRepeat: boolean;
}

export async function questionOf(
  { name, schema }: ToolDefinition,
  toolCallId: string,
  input: unknown,
  { fingerprint, args }: Pause,
): Promise<Question> {
  // The SDK shows the input. A default was not shown, and a library's may be a new id or the time.
  const isDefault = (key: string): boolean => key in (schema.properties ?? {}) && !(key in Object(input));
  const shown = Object.fromEntries(Object.entries(args).filter(([key]) => !isDefault(key)));
  const hash = await sha256(canonicalJson([toolCallId, name, fingerprint, input, shown]));
  return { key: `ai-sdk-${hash}`, mayRepeat: NUMBERED_ID.test(toolCallId) || toolCallId.includes(name) };
}

/** A store of claims holds no values, so a time is kept as one claim for each of its bits that is set. */
async function writeTime(ledger: Ledger, key: string, isoTime: string): Promise<void> {
  const time = Math.min(Date.parse(isoTime), MAX_TIME);
  const setBits = TIME_BITS.filter((bit) => Math.floor(time / bit) % 2 === 1);
  await Promise.all(setBits.map((bit) => ledger.claim(`${key}:time-${bit}`)));
}

/** Reading claims the other bits, so only the one caller that has spent the answer may read. */
async function readTime(ledger: Ledger, key: string): Promise<string> {
  const bits = await Promise.all(TIME_BITS.map(async (bit) => ((await ledger.claim(`${key}:time-${bit}`)) ? 0 : bit)));
  return new Date(bits.reduce((sum, bit) => sum + bit)).toISOString();
}

export async function ask(
  { key, mayRepeat }: Question,
  { expiresAt }: Pause,
  claims: Claims | undefined,
): Promise<void> {
  const ledger = claims ? customLedger(claims) : createLedger(key).ledger;
  for (let slot = 0; ; slot++) {
    if (await markAsked(ledger, `${key}:${slot}`))
      return expiresAt ? writeTime(ledger, `${key}:${slot}`, expiresAt) : undefined;
    if (!mayRepeat) return;
  }
}

/** `pause` with the time at which it was to expire, if this approval is the one answer to an open question. */
export async function spend(
  { key, mayRepeat }: Question,
  pause: Pause,
  approvalId: string,
  claims: Claims | undefined,
): Promise<Pause | undefined> {
  const ledger = claims
    ? customLedger(claims)
    : ((await findLedger(`files:${key}`)) ?? (await findLedger(`memory:${key}`)));
  if (!ledger || (mayRepeat && !(await ledger.claim(`${key}:approval-${await sha256(approvalId)}`)))) return undefined;
  for (let slot = 0; ; slot++) {
    const verdict = await spendAsked(ledger, `${key}:${slot}`);
    if (verdict === "spent" && mayRepeat && !(await ledger.isGone())) continue;
    if (verdict !== "ours") return undefined;
    const asked = pause.expiresAt ? { ...pause, expiresAt: await readTime(ledger, `${key}:${slot}`) } : pause;
    if (!mayRepeat) await ledger.delete();
    return asked;
  }
}
