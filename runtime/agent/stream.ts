import { onAbort } from "../base/abort.ts";
import { execute } from "./execute.ts";
import type { RunEvent } from "./run.ts";
import type { Session } from "./session.ts";
import { checkSignal } from "./start.ts";

/** A run as its events. The run does not wait for the reader, and is aborted when the reader leaves. */
export async function* streamOf(
  open: (signal: AbortSignal) => Promise<Session>,
  outer: AbortSignal | undefined,
): AsyncGenerator<RunEvent<unknown>, void, undefined> {
  const controller = new AbortController();
  // Not `AbortSignal.any`, which on Node 20 leaves a trace of every run on a signal that outlives them.
  const stopListening = onAbort(checkSignal(outer), () => controller.abort(outer?.reason));
  try {
    yield* eventsOf(await open(controller.signal), controller);
  } finally {
    stopListening();
  }
}

async function* eventsOf(session: Session, controller: AbortController): AsyncGenerator<RunEvent<unknown>> {
  const queue: RunEvent<unknown>[] = [];
  let wake: (() => void) | undefined;
  let hasEnded = false;
  session.watcher = (event) => {
    queue.push(event);
    wake?.();
  };
  const running = execute(session);
  const end = (): void => {
    hasEnded = true;
    wake?.();
  };
  const ended = running.then(end, end);
  try {
    while (queue.length > 0 || !hasEnded) {
      if (queue.length > 0) yield* queue.splice(0);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    await running;
  } finally {
    if (!hasEnded) controller.abort();
    await ended;
  }
}
