/** The policy behind `cacheResults`. It loads with the first call that uses it. */
import { onAbort, untilAborted } from "../../base/abort.ts";
import type { Call, Runner } from "../../call/call.ts";
import { toSeconds } from "../../spec/options.ts";
import { optionError, type ToolDefinition } from "../../tools/definition.ts";
import { folderStore } from "./folder.ts";
import { idOf, keyOf } from "./key.ts";
import { memoryShelf } from "./memory.ts";
import type { Shelf } from "./shelf.ts";
import { restore, type Snapshot, snapshotOf } from "./snapshot.ts";
import { storedShelf } from "./stored.ts";

const DEFAULT_TTL_SECONDS = 3600;

/** Without a snapshot, callers in flight can only share the result itself. */
type Fetched = { snapshot: Snapshot } | { snapshot?: undefined; result: unknown };

/** One execution, and how many callers still wait for it. */
interface Flight {
  fetched: Promise<Fetched>;
  callers: number;
  controller: AbortController;
}

const flights = new Map<string, Flight>();

function shelfFor({ name, options: { cacheDir, cacheStore } }: ToolDefinition): Shelf {
  // A process has only a few threads for files, so under load a healthy folder has a long queue.
  if (cacheDir) return storedShelf(folderStore(cacheDir), `"cacheDir" of "${name}"`, 20_000);
  return cacheStore ? storedShelf(cacheStore, `"cacheStore" of "${name}"`, 2000) : memoryShelf;
}

async function fetchResult(call: Call, key: string, run: Runner): Promise<Fetched> {
  const { options } = call.definition;
  const shelf = shelfFor(call.definition);
  const ttlMs = toSeconds(options.cacheTtl ?? DEFAULT_TTL_SECONDS) * 1000;
  const entry = await shelf.get(key);
  if (entry && Date.now() - entry.storedAt < ttlMs) return { snapshot: entry };
  const result = await run(call);
  const snapshot = result === call.definition.owner && result ? undefined : snapshotOf(result);
  if (!snapshot) return { result };
  const saving = shelf.set(key, { ...snapshot, storedAt: Date.now() }, ttlMs);
  // The tool has finished, so an abort must not wait for the store and lose the result.
  await untilAborted(saving, call.settings.signal).catch(() => {});
  return { snapshot };
}

/** The execution has a signal of its own, as it belongs to every caller and not to the first. */
function takeOff(call: Call, key: string, run: Runner): Flight {
  const controller = new AbortController();
  const { signal, onProgress } = call.settings;
  const { name, options } = call.definition;
  const settings = {
    ...call.settings,
    // A wrapper such as `(...args) => fn(...args)` hides from the earlier check that the tool takes the context.
    get deps(): unknown {
      if (options.cacheScope !== undefined) return call.settings.deps;
      throw optionError(name, 'It is cached and reads deps. Set "cacheScope" to say who may share results.');
    },
    signal: controller.signal,
    onProgress: (value: unknown) => signal?.aborted || onProgress?.(value),
  };
  return { fetched: fetchResult({ ...call, settings }, key, run), callers: 0, controller };
}

export async function cached(call: Call, run: Runner): Promise<unknown> {
  const key = await keyOf(call);
  if (!key) return run(call);
  const { signal } = call.settings;
  signal?.throwIfAborted();
  const { cacheDir = "", cacheStore } = call.definition.options;
  const place = JSON.stringify([cacheDir, idOf(cacheStore)]) + key;
  const flight = flights.get(place) ?? takeOff(call, key, run);
  flights.set(place, flight);
  flight.callers++;
  const land = (): unknown => flights.get(place) === flight && flights.delete(place);
  flight.fetched.then(land, land);

  let stopListening = (): void => {};
  const left = new Promise<Fetched>((resolve, reject) => {
    stopListening = onAbort(signal, () => {
      if (--flight.callers > 0) return reject(signal?.reason);
      land();
      flight.controller.abort(signal?.reason);
      resolve(untilAborted(flight.fetched, signal));
    });
  });
  const fetched = await Promise.race([flight.fetched, left]).finally(stopListening);
  return fetched.snapshot ? restore(fetched.snapshot) : fetched.result;
}
