/** The one keyboard that all runs in a process share. */
import { sleep } from "../../base/abort.ts";
import { Lane } from "../../base/lane.ts";

/** An interface from `node:readline` or `node:readline/promises`. */
export interface Readline {
  readonly line: string;
  readonly terminal: boolean;
  question(query: string, options: { signal?: AbortSignal }, callback: (line: string) => void): unknown;
  write(text: string): void;
  resume(): unknown;
  once(event: "close", listener: () => void): unknown;
  off(event: "close", listener: () => void): unknown;
}

/** Gives one typed line, or nothing once the input has ended. */
export type Ask = (prompt: string) => Promise<string | undefined>;

type Talk<Result> = (ask: Ask) => Promise<Result>;

/** Long enough to read what was typed before the question appeared. */
const DRAIN_MS = 50;

const questions = new Lane();

function askThrough(readline: Readline, signal: AbortSignal | undefined): Ask {
  return (prompt) => {
    let onClose = (): void => {};
    const typed = new Promise<string | undefined>((resolve) => {
      onClose = () => resolve(undefined);
      readline.once("close", onClose);
      signal?.addEventListener("abort", onClose);
      // One module's `question` takes a callback, and the other's gives a promise. Both throw once closed.
      const answered = readline.question(prompt, signal ? { signal } : {}, resolve);
      if (answered instanceof Promise) answered.then(resolve, onClose);
    });
    return typed
      .catch(() => undefined)
      .finally(() => {
        readline.off("close", onClose);
        signal?.removeEventListener("abort", onClose);
      });
  };
}

/** Keys pressed before the question must not approve it. Gives the unfinished line that they made. */
async function setTypedAside(readline: Readline): Promise<string> {
  try {
    readline.resume();
    await sleep(DRAIN_MS);
    const { line } = readline;
    Object.assign(readline, { line: "", cursor: 0 });
    return line;
  } catch {
    // The interface is closed, which the question finds out too.
    return "";
  }
}

/** The program keeps its interface, and what its user had begun to type. */
async function borrow<Result>(
  talk: Talk<Result>,
  signal: AbortSignal | undefined,
  readline: Readline,
): Promise<Result> {
  const begun = readline.terminal ? await setTypedAside(readline) : "";
  signal?.throwIfAborted();
  const result = await talk(askThrough(readline, signal));
  if (begun && !Reflect.get(readline, "closed")) readline.write(begun);
  return result;
}

async function openOwn<Result>(talk: Talk<Result>, signal: AbortSignal | undefined): Promise<Result> {
  const { stdin: input, stdout: output } = process;
  const readline = process.getBuiltinModule("node:readline").createInterface({ input, output, prompt: "" });
  // While it reads, the terminal sends no signal for Ctrl-C.
  readline.once("SIGINT", () => {
    readline.close();
    process.kill(process.pid, "SIGINT");
  });
  try {
    await setTypedAside(readline);
    signal?.throwIfAborted();
    return await talk(input.readableEnded ? async () => undefined : askThrough(readline, signal));
  } finally {
    readline.close();
  }
}

/** Lends the keyboard to `talk` once earlier questions have been answered. */
export function withKeyboard<Result>(
  talk: Talk<Result>,
  signal: AbortSignal | undefined,
  readline: Readline | undefined,
): Promise<Result> {
  return questions.run(true, () => (readline ? borrow(talk, signal, readline) : openOwn(talk, signal)));
}
