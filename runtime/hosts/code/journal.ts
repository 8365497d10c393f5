/**
 * What a paused program keeps in the run's state, so that any process can replay it. Users store it, so it is versioned.
 * The program's values are kept as JSON text, which no database reorders.
 */
import { checksum } from "../../base/checksum.ts";
import type { CallChange } from "../../call/step.ts";
import { newerJournal } from "../../errors/code.ts";
import type { Json } from "../../spec/spec.ts";
import type { MadeCall, Settlement } from "./sandbox/port.ts";

const JOURNAL_VERSION = 1;

/** What a call has done to the world. `failed` is a function that started and threw. */
export type Effect = "done" | "failed" | "unknown" | "none";

export interface JournalCall extends Pick<CallChange, "pause" | "children"> {
  tool: string;
  /** Of the arguments. A replay must make the same call. */
  checksum: string;
  /** The start of the arguments, for the report of a program that fails. */
  summary: string;
  /** Set once an external call has been pending, as its caller may have run it. */
  isHandedOut?: true;
  /** Set once the call has ended. */
  effect?: Effect;
}

export interface Journal {
  v: typeof JOURNAL_VERSION;
  code: string;
  seed: number;
  time: number;
  /** In the order made. */
  calls: JournalCall[];
  /** In the order in which the program got them, which decides what it did next. */
  settlements: Settlement[];
  /** What calls have shown to the user. */
  shown: string[];
}

const SUMMARY_CHARS = 200;

/** Models often put a program in a Markdown fence. Its lines stay, so that an error's line is the one that was written. */
function withoutFence(code: string): string {
  const isFenced = code.trimStart().startsWith("```") && code.trimEnd().endsWith("```");
  return isFenced
    ? code
        .trimEnd()
        .slice(0, -3)
        .replace(/```\w*/, "")
    : code;
}

export function newJournal(code: string): Journal {
  const seed = Math.ceil(Math.random() * 2 ** 52);
  return {
    v: JOURNAL_VERSION,
    code: withoutFence(code),
    seed,
    time: Date.now(),
    calls: [],
    settlements: [],
    shown: [],
  };
}

/** A copy of `saved`, to go on with. */
export function readJournal(saved: Json): Journal {
  const journal = structuredClone(saved) as unknown as Journal;
  if (journal.v !== JOURNAL_VERSION) throw newerJournal(journal.v);
  return journal;
}

export function entryFor({ tool, input }: MadeCall): JournalCall {
  // The cut must not leave half of a surrogate pair, which some databases refuse.
  const start = input.slice(0, SUMMARY_CHARS).replace(/\p{Cs}$/u, "");
  return { tool, checksum: checksum(tool, input), summary: start === input ? input : `${start}...` };
}
