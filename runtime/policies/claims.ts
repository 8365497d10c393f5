/**
 * Spend-once, for every host. A ledger is a set of keys that can each be claimed once. The user's `claims` are one
 * ledger for all runs. Otherwise each run gets its own, in a folder or in memory, which is deleted when the run ends:
 * nothing can be claimed in a ledger that is gone, so deleting one is always safe.
 */
import { raceTimer, TIMED_OUT } from "../base/abort.ts";
import { checksum } from "../base/checksum.ts";
import { claimsFailed, claimsNotBoolean } from "../errors/resume.ts";

/** Remembers which answers and states are spent, for every process that may resume a run. */
export interface Claims {
  /** True for the first caller with this key and false ever after, atomically: Redis `SET NX`, or a unique row. */
  claim(key: string): Promise<boolean>;
}

/** Its `claim` throws `claims-failed` if the store fails. */
export interface Ledger extends Claims {
  /** Whether a run's own ledger has been deleted. */
  isGone(): Promise<boolean>;
  /** Deletes a run's own ledger. Never rejects. */
  delete(): Promise<void>;
}

/** The name of the user's `claims`. A run's own ledger is named `<place>:<id>`. */
export const CUSTOM = "custom";

/** A claim is not aborted with its run, which could spend an answer for nothing. So it has a limit of its own. */
const TIMEOUT_SECONDS = 10;

/** Paused runs that nobody resumes must not fill the memory. The oldest are then refused. */
const MAX_IN_MEMORY = 100_000;

/** Where runs' own ledgers are kept. */
interface Place {
  /** Tells this place from that of another machine or process. */
  name(): string;
  /** Throws if the place cannot be written. */
  create(id: string): void;
  open(id: string): Ledger;
}

async function claimIn(store: Claims, key: string): Promise<boolean> {
  let isFirst: unknown;
  try {
    isFirst = await raceTimer(store.claim(key), TIMEOUT_SECONDS * 1000);
  } catch (cause) {
    throw claimsFailed(cause);
  }
  if (isFirst === TIMED_OUT) throw claimsFailed(`no reply in ${TIMEOUT_SECONDS} s`);
  // A database's result object is truthy whether or not the row was new.
  if (typeof isFirst !== "boolean") throw claimsNotBoolean();
  return isFirst;
}

export const customLedger = (claims: Claims): Ledger => ({
  claim: (key) => claimIn(claims, key),
  isGone: async () => false,
  delete: async () => {},
});

/** Shared by every copy of toolwright in the process. */
function inMemory(): Place {
  const key = Symbol.for("toolwright.ledgers");
  const holder = globalThis as { [key]?: { id: string; ledgers: Map<string, Set<string>> } };
  holder[key] ??= { id: crypto.randomUUID(), ledgers: new Map() };
  const { id: processId, ledgers } = holder[key];
  return {
    name: () => `memory-${processId}`,
    create(id) {
      if (!ledgers.has(id)) ledgers.set(id, new Set());
      if (ledgers.size > MAX_IN_MEMORY) ledgers.delete(ledgers.keys().next().value as string);
    },
    open: (id) => ({
      async claim(key) {
        const spent = ledgers.get(id);
        if (!spent || spent.has(key)) return false;
        spent.add(key);
        return true;
      },
      isGone: async () => !ledgers.has(id),
      async delete() {
        ledgers.delete(id);
      },
    }),
  };
}

/** Where toolwright keeps files for this user of the machine. Throws where Node's modules are missing. */
export function stateFolder(): string {
  const { isAbsolute, join } = process.getBuiltinModule("node:path");
  const { homedir } = process.getBuiltinModule("node:os");
  const chosen = process.env.XDG_STATE_HOME || process.env.LOCALAPPDATA || "";
  return join(isAbsolute(chosen) ? chosen : join(homedir(), ".local", "state"), "toolwright");
}

/**
 * A folder for each ledger and an empty file for each claim, in the user's state folder. Node's modules are not
 * imported, so that a bundle for the edge still builds; this throws where there are none.
 */
function inFiles(): Place {
  const fs = process.getBuiltinModule("node:fs");
  const os = process.getBuiltinModule("node:os");
  const { join } = process.getBuiltinModule("node:path");
  const root = join(stateFolder(), "claims");

  async function createFile(id: string, key: string): Promise<boolean> {
    const name = process.getBuiltinModule("node:crypto").createHash("sha256").update(key).digest("hex");
    try {
      await fs.promises.writeFile(join(root, id, name), "", { flag: "wx", mode: 0o600, flush: true });
      return true;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EEXIST" || code === "ENOENT") return false;
      throw error;
    }
  }

  async function deleteFolder(id: string): Promise<void> {
    // Emptied under its own name, the folder would let a spent key be claimed again.
    const retired = join(root, `${id}.deleted`);
    await fs.promises.rename(join(root, id), retired);
    await fs.promises.rm(retired, { recursive: true, force: true });
  }

  return {
    name: () => `files-${checksum(os.hostname(), `${root} ${fs.statSync(root).ino}`)}`,
    create: (id) => void fs.mkdirSync(join(root, id), { recursive: true, mode: 0o700 }),
    open: (id) => ({
      claim: (key) => claimIn({ claim: () => createFile(id, key) }, key),
      isGone: async () => !fs.existsSync(join(root, id)),
      delete: () => deleteFolder(id).catch(() => {}),
    }),
  };
}

/** Makes a ledger for a question that does not outlive the process. */
export function createLedgerInMemory(id: string): Ledger {
  const place = inMemory();
  place.create(id);
  return place.open(id);
}

/** Makes a run's own ledger, in files where they can be written. `id` has only letters, digits and `-`. */
export function createLedger(id: string): { name: string; ledger: Ledger } {
  let place: Place;
  try {
    place = inFiles();
    place.create(id);
  } catch {
    place = inMemory();
    place.create(id);
  }
  return { name: `${place.name()}:${id}`, ledger: place.open(id) };
}

/** The run's own ledger of that name, gone or not. Nothing if it was made elsewhere, where its claims cannot be seen. */
export async function findLedger(name: string): Promise<Ledger | undefined> {
  const [, placeName, kind, id] = /^((files|memory)[\w.-]*):([\w-]+)$/.exec(name) ?? [];
  if (!id) return undefined;
  try {
    const place = kind === "files" ? inFiles() : inMemory();
    const ledger = place.open(id);
    // Machines that share the folder have other names, so a ledger that exists is taken whatever its name says.
    return !(await ledger.isGone()) || place.name() === placeName ? ledger : undefined;
  } catch {
    return undefined;
  }
}

/** Records that the question `key` has been asked, for `spendAsked`. False if it had been. */
export function markAsked(ledger: Ledger, key: string): Promise<boolean> {
  return ledger.claim(`${key}:asked`);
}

/**
 * Spends the one answer to `key`. A store that never saw the question cannot know what was answered elsewhere. Looking
 * for the mark also sets it, so only the one caller that has claimed the answer may look.
 */
export async function spendAsked(ledger: Ledger, key: string): Promise<"ours" | "spent" | "never-asked"> {
  if (!(await ledger.claim(key))) return "spent";
  return (await ledger.claim(`${key}:asked`)) ? "never-asked" : "ours";
}
