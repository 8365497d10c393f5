/** Knows which tool's call the running code belongs to, for the guard of a function that pauses. */
import type * as AsyncHooks from "node:async_hooks";
import { statesPause } from "../spec/options.ts";
import { KEYS } from "../spec/spec.ts";
import type { ToolDefinition } from "./definition.ts";

/** All the work that a call starts keeps this, also work that the call does not await. */
interface TrackedCall {
  definition: ToolDefinition | undefined;
  hasEnded?: boolean;
}

type Storage = AsyncHooks.AsyncLocalStorage<TrackedCall | undefined>;

/** One for all copies of toolwright in a program, so fields may only be added. */
export interface CallTracker {
  storage?: Storage | undefined;
  /** The calls that are under way with no storage, and the latest of them. */
  untracked: { count: number; latest?: TrackedCall; startedAt: number };
  /** Set once `releaseSharedSources` is in place. */
  releases?: true;
}

const PAUSES = Symbol.for(KEYS.pauses);

/** How long a call with no storage is suspected. One that hangs must not block a function for ever. */
const MAX_UNTRACKED_MS = 30_000;

/** Node's classes for servers, sockets, ports and file watchers. */
const SHARED_SOURCE = /^(TCP|TLSWrap|UDP|HTTPServerAsyncResource|Http2\w+|MessagePort|FSEvent)$/;

const globals = globalThis as { [PAUSES]?: true } & Partial<typeof AsyncHooks>;

const asyncHooks = (): Partial<typeof AsyncHooks> =>
  globalThis.process?.getBuiltinModule?.("node:async_hooks") ?? globals;

/** Says that the program has a function that pauses. Emitted code does the same as its module loads. */
export function expectPauses(): void {
  globals[PAUSES] = true;
}

/** The storage slows every promise on some hosts, so a program with nothing to guard has none. */
function storageOf(tracker: CallTracker): Storage | undefined {
  if (!tracker.storage && globals[PAUSES]) {
    const { AsyncLocalStorage } = asyncHooks();
    tracker.storage = AsyncLocalStorage && new AsyncLocalStorage();
  }
  return tracker.storage;
}

/**
 * A server, a socket or an interval that a call has opened goes on to serve the whole program. So once the call has
 * ended, their callbacks are taken out of it. On a host with no such hook they stay in it, which fails closed.
 */
function releaseSharedSources(storage: Storage): void {
  const { createHook, executionAsyncResource } = asyncHooks();
  const callbacks = {
    trackPromises: false,
    before(): void {
      if (!storage.getStore()?.hasEnded) return;
      const source = Object(executionAsyncResource?.());
      const isInterval = !!source._repeat;
      if (isInterval || SHARED_SOURCE.test(source.constructor?.name)) storage.enterWith(undefined);
    },
  };
  createHook?.(callbacks).enable();
}

/** The tool whose call has led to the running code. */
export function currentCaller(tracker: CallTracker): ToolDefinition | undefined {
  const storage = storageOf(tracker);
  const { count, latest, startedAt } = tracker.untracked;
  // A tool can load the program's first pausing function with `import()`, too late for its own call to be tracked.
  const suspect = storage && count > 0 && Date.now() - startedAt < MAX_UNTRACKED_MS ? latest : undefined;
  return (storage?.getStore() ?? suspect)?.definition;
}

/** Runs `work` as a call of `definition`. The call ends when `work` returns, or when its promise settles. */
export function trackCall<Value>(tracker: CallTracker, definition: ToolDefinition, work: () => Value): Value {
  const storage = storageOf(tracker);
  const { untracked } = tracker;
  const call: TrackedCall = { definition };
  const isUntracked = !storage && !statesPause(definition.options);
  if (isUntracked) {
    untracked.count++;
    untracked.latest = call;
    untracked.startedAt = Date.now();
  }
  if (storage && !tracker.releases && !statesPause(definition.options)) {
    tracker.releases = true;
    releaseSharedSources(storage);
  }
  const end = (): void => {
    call.hasEnded = true;
    if (isUntracked && --untracked.count === 0) delete untracked.latest;
  };
  let result: Value | undefined;
  try {
    result = storage ? storage.run(call, work) : work();
    return result;
  } finally {
    if (result instanceof Promise) result.then(end, end);
    else end();
  }
}
