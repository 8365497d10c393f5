/**
 * JSON records in a Keyv store. Keyv hides failures by default: a failed `get` looks like a missing key, and a failed
 * `set` may look like a success. So every write is read back, and a missing key alone never decides anything.
 */
import { raceTimer, TIMED_OUT } from "../../base/abort.ts";
import { recordMissing, storeFailed } from "../../errors/chat.ts";

/** Where chats are kept: a Keyv instance or storage adapter. It must give back what was last written, and keep it. */
export interface ChatStore {
  get(key: string): unknown;
  set(key: string, value: string): unknown;
  delete(key: string): unknown;
}

const TIMEOUT_MS = 10_000;

export const KEY_PREFIX = "toolwright-chat";
const PROBE_KEY = `${KEY_PREFIX}:probe`;

/** Settles as `work` does, unless the store hangs. */
export async function inTime<Value>(work: Promise<Value>): Promise<Value> {
  const value = await raceTimer(work, TIMEOUT_MS);
  if (value === TIMED_OUT) throw storeFailed(`The store gave no reply in ${TIMEOUT_MS} ms.`);
  return value;
}

async function attempt<Value>(work: () => Value): Promise<Awaited<Value>> {
  try {
    return await work();
  } catch (cause) {
    throw storeFailed(cause);
  }
}

/** Each method throws `store-failed`. */
export class Records {
  readonly #store: ChatStore;
  readonly #hidesFailures: boolean;

  constructor(store: ChatStore, { hidesFailures }: { hidesFailures: boolean }) {
    this.#hidesFailures = hidesFailures;
    this.#store = store;
  }

  find<Value>(key: string): Promise<Value | undefined> {
    return inTime(attempt(async () => JSON.parse(String((await this.#store.get(key)) ?? null)) ?? undefined));
  }

  /** For a record that is known to have been written. */
  async read<Value>(key: string): Promise<Value> {
    const value = await this.find<Value>(key);
    if (value === undefined) throw recordMissing(key);
    return value;
  }

  /** It has no time limit, as a write that was given up could land after a later one. */
  async write(key: string, value: unknown): Promise<void> {
    const text = JSON.stringify(value);
    await attempt(() => this.#store.set(key, text));
    if (!this.#hidesFailures) return;
    if ((await attempt(() => this.#store.get(key))) !== text) throw recordMissing(key);
  }

  async delete(key: string): Promise<void> {
    await inTime(attempt(() => this.#store.delete(key)));
    if ((await inTime(attempt(() => this.#store.get(key)))) != null) throw storeFailed(`"${key}" was not deleted.`);
  }

  /** Tells a store that lacks a chat from one that is down. */
  async checkIsUp(): Promise<void> {
    if (!(await this.find(PROBE_KEY))) await inTime(this.write(PROBE_KEY, true));
  }
}
