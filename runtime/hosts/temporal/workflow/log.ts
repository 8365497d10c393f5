/** The conversation as the workflow keeps it. Each part is sent to one activity, and other workers ask for it. */
import type { RunState } from "../../../loop/state.ts";
import type { ModelResult } from "../../../results/result.ts";
import {
  INLINE_CHARS,
  type LogEnd,
  type LogEntry,
  type LogPart,
  logText,
  PAGE_CHARS,
  type Page,
  type SavedLog,
} from "../protocol.ts";

export class Log {
  readonly #pages: Page[];
  #pagedChars: number;
  #text: string;
  #unsent: string;
  /** How many of the state's messages are in the log. */
  #logged: number;
  readonly #previous: string | undefined;

  /** `previous` is set after a continue-as-new. */
  constructor({ pages, text }: SavedLog, state: RunState, previous: string | undefined) {
    this.#pages = [...pages];
    this.#pagedChars = pages.reduce((sum, { chars }) => sum + chars, 0);
    this.#text = text;
    this.#unsent = previous ? "" : text;
    this.#logged = state.messages.length;
    this.#previous = previous;
  }

  get saved(): SavedLog {
    return { pages: this.#pages, text: this.#text };
  }

  add(entry: LogEntry): void {
    const line = logText([entry]);
    this.#text += line;
    this.#unsent += line;
  }

  /** Adds the messages that are new in `state`. Results are added one by one, as they come. */
  follow({ messages }: RunState): void {
    for (const message of messages.slice(this.#logged)) {
      if (message.role === "assistant") this.add({ turn: message });
      if (message.role === "user") this.add({ message });
    }
    this.#logged = messages.length;
  }

  addResult(index: number, { shown: _, ...result }: ModelResult): void {
    this.add({ result: [index, result] });
  }

  /** For an activity whose other arguments may fill a payload. It asks for what it lacks. */
  get end(): LogEnd {
    return { length: this.#pagedChars + this.#text.length, text: "", previous: this.#previous };
  }

  /** `end`, with the text that is new. */
  takeEnd(): LogEnd {
    const text = this.#unsent.length <= INLINE_CHARS ? this.#unsent : "";
    this.#unsent = "";
    return { ...this.end, text };
  }

  read(from: number): LogPart {
    const { length } = this.end;
    const pages: LogPart["pages"] = [];
    let skip = from;
    for (const { id, chars } of this.#pages) {
      if (skip < chars) pages.push({ id, skip });
      skip = Math.max(0, skip - chars);
    }
    return { length, pages, text: this.#text.slice(skip, skip + PAGE_CHARS) };
  }

  /** What must move to pages before the run continues as new. */
  get overflow(): { from: number; to: number } {
    const chars = this.#text.length > INLINE_CHARS ? this.#text.length : 0;
    return { from: this.#pagedChars, to: this.#pagedChars + chars };
  }

  moveTo(pages: readonly Page[]): void {
    for (const page of pages) {
      this.#pages.push(page);
      this.#pagedChars += page.chars;
      this.#text = this.#text.slice(page.chars);
    }
  }
}
