/** The one keyboard that all runs in a process share. */
import type { Interface, ReadLineOptions } from "node:readline";
import type { Ask } from "./questions.ts";

let queue: Promise<unknown> = Promise.resolve();

/** Long enough to read what was typed before the question appeared. */
const DRAIN_MS = 50;

function openLines(options: Omit<ReadLineOptions, "input">): Interface {
  const lines = process.getBuiltinModule("node:readline").createInterface({ input: process.stdin, ...options });
  // While it reads, the terminal sends no signal for Ctrl-C.
  return lines.once("SIGINT", () => {
    lines.close();
    process.kill(process.pid, "SIGINT");
  });
}

/** Keys pressed before the question must not approve it. */
async function discardTyped(): Promise<void> {
  const lines = openLines({ terminal: true });
  await new Promise((resolve) => setTimeout(resolve, DRAIN_MS));
  lines.close();
}

async function converse<Result>(talk: (ask: Ask) => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  await discardTyped();
  signal?.throwIfAborted();
  const lines = openLines({ output: process.stdout, ...(signal && { signal }) });
  let isClosed = process.stdin.readableEnded;
  lines.once("close", () => {
    isClosed = true;
  });
  const typed = lines[Symbol.asyncIterator]();
  try {
    return await talk(async (prompt) => {
      if (isClosed) return undefined;
      lines.setPrompt(prompt);
      lines.prompt();
      const { value, done } = await typed.next();
      if (done) process.stdout.write("\n");
      return value;
    });
  } finally {
    lines.close();
  }
}

/** Lends the keyboard to `talk` once earlier questions have been answered. */
export function withKeyboard<Result>(
  talk: (ask: Ask) => Promise<Result>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  const result = queue.then(() => converse(talk, signal));
  queue = result.catch(() => {});
  return result;
}
