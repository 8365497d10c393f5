/** The policy behind `cacheResults`. It loads with the first call that uses it. */
import { onAbort, untilAborted } from "../../base/abort.ts";
import { unscopedDeps } from "../../errors/calls.ts";
import { toSeconds } from "../../spec/options.ts";
import type { ToolDefinition } from "../../tools/definition.ts";
import { type Call, caught, type Next, type Outcome } from "../policy.ts";
import { folderStore } from "./folder.ts";
import { idOf, keyOf } from "./key.ts";
import { memoryEntries } from "./memory.ts";
import { type EntryStore, restore, type Snapshot, snapshotOf } from "./snapshot.ts";
import { storedEntries } from "./stored.ts";

const DEFAULT_TTL_SECONDS = 3600;

/** With a snapshot, each caller gets a copy of its own. Without one, they can only share the outcome itself. */
interface Fetched {
  outcome: Outcome;
  snapshot?: Snapshot;
}

/** One execution that equal calls share, and how many of them still wait for it. */
interface Execution {
  fetched: Promise<Fetched>;
  callers: number;
  controller: AbortController;
}

const executions = new Map<string, Execution>();

function storeOf({ name, options: { cacheDir, cacheStore } }: ToolDefinition): EntryStore {
  // A process has only a few threads for files, so under load a healthy folder has a long queue.
  if (cacheDir) return storedEntries(folderStore(cacheDir), `"cacheDir" of "${name}"`, 20_000);
  return cacheStore ? storedEntries(cacheStore, `"cacheStore" of "${name}"`, 2000) : memoryEntries;
}

async function fetchResult(call: Call, key: string, next: Next): Promise<Fetched> {
  const { options, owner } = call.definition;
  const store = storeOf(call.definition);
  const ttlMs = toSeconds(options.cacheTtl ?? DEFAULT_TTL_SECONDS) * 1000;
  const entry = await store.get(key);
  if (entry && Date.now() - entry.storedAt < ttlMs) {
    return { outcome: { status: "done", result: undefined, attempts: 0 }, snapshot: entry };
  }
  const outcome = await next(call);
  if (outcome.status !== "done" || (owner && outcome.result === owner)) return { outcome };
  const snapshot = snapshotOf(outcome.result);
  if (!snapshot) return { outcome };
  const saving = store.set(key, { ...snapshot, storedAt: Date.now() }, ttlMs);
  // The tool has finished, so an abort must not wait for the store and lose the result.
  await untilAborted(saving, call.settings.signal).catch(() => {});
  return { outcome, snapshot };
}

/** The execution has a signal of its own, as it belongs to every caller and not to the first. */
function start(call: Call, key: string, next: Next): Execution {
  const controller = new AbortController();
  const { name, options } = call.definition;
  const settings = {
    ...call.settings,
    // A wrapper such as `(...args) => fn(...args)` hides from the earlier check that the tool takes the context.
    get deps(): unknown {
      if (options.cacheScope === undefined) throw unscopedDeps(name);
      return call.settings.deps;
    },
    signal: controller.signal,
  };
  const onProgress = (value: unknown): void => {
    if (!call.settings.signal?.aborted) call.onProgress(value);
  };
  return { fetched: fetchResult({ ...call, settings, onProgress }, key, next), callers: 0, controller };
}

/** Waits for an execution. The last caller to leave aborts it. */
function join(execution: Execution, signal: AbortSignal | undefined, forget: () => void): Promise<Fetched> {
  execution.callers++;
  let stopListening = (): void => {};
  const left = new Promise<Fetched>((resolve, reject) => {
    stopListening = onAbort(signal, () => {
      execution.callers--;
      if (execution.callers > 0) return reject(signal?.reason);
      forget();
      execution.controller.abort(signal?.reason);
      resolve(untilAborted(execution.fetched, signal));
    });
  });
  return Promise.race([execution.fetched, left]).finally(stopListening);
}

export async function cache(call: Call, next: Next): Promise<Outcome> {
  const { signal } = call.settings;
  const { cacheDir = "", cacheStore } = call.definition.options;
  let isFirst = false;
  try {
    const key = call.isContinued ? undefined : await keyOf(call);
    if (!key) return next(call);
    signal?.throwIfAborted();
    const place = JSON.stringify([cacheDir, idOf(cacheStore)]) + key;
    isFirst = !executions.has(place);
    const execution = executions.get(place) ?? start(call, key, next);
    executions.set(place, execution);
    const forget = (): void => {
      if (executions.get(place) === execution) executions.delete(place);
    };
    execution.fetched.then(forget, forget);

    const { outcome, snapshot } = await join(execution, signal, forget);
    // A pause belongs to the run that caused it.
    if (outcome.status === "suspended" && !isFirst) return next(call);
    const attempts = isFirst ? outcome.attempts : 0;
    return snapshot ? { status: "done", result: restore(snapshot), attempts } : { ...outcome, attempts };
  } catch (error) {
    return caught(error, "error", signal, isFirst && signal?.aborted ? 1 : 0);
  }
}
