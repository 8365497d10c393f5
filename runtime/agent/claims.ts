/**
 * Where answers and rounds of calls are claimed. By default a run whose state is read gets a store of its own, which the
 * state names. A machine that lacks that store cannot know what was spent there, so it refuses; and deleting a store is
 * always safe.
 */
import { ToolwrightError } from "../errors/classes.ts";
import { fileStores } from "./file-claims.ts";
import type { Claims } from "./options.ts";
import type { Session } from "./session.ts";
import { OUTCOME_UNKNOWN } from "./snapshot.ts";

const CUSTOM = "custom";

/** A claim is not aborted with its run, which could spend an answer for nothing. So it has a limit of its own. */
const PATIENCE_SECONDS = 10;

/** Shared by every copy of toolwright in the process. */
function memoryStores(): Map<string, Set<string>> {
  const key = Symbol.for("toolwright.claims");
  const holder = globalThis as { [key]?: Map<string, Set<string>> };
  holder[key] ??= new Map();
  return holder[key];
}

/** Makes a store for a run, and returns its name. */
export function createStore(custom: Claims | undefined): string {
  if (custom) return CUSTOM;
  const id = crypto.randomUUID();
  if (fileStores()?.create(id)) return `files:${id}`;
  memoryStores().set(id, new Set());
  return `memory:${id}`;
}

async function defaultStore(name: string): Promise<Claims | undefined> {
  const [, kind, id = ""] = /^(files|memory):([\da-f-]{36})$/.exec(name) ?? [];
  if (kind === "files") return fileStores()?.open(id);
  const spent = memoryStores().get(id);
  return spent && { claim: async (key) => !spent.has(key) && !!spent.add(key) };
}

/** The store that a state names. The Agent's own `claims` stand in for it, or beside it if both are at hand. */
export async function claimsOf({ state, agent: { claims: custom } }: Session): Promise<Claims> {
  const name = state.claims?.store;
  const stores = [custom, await defaultStore(name ?? "")].filter((store) => store !== undefined);
  if (stores.length === 0) {
    const where = name === CUSTOM ? 'by an Agent with its own "claims"' : "on another machine, or its claims are gone";
    throw new ToolwrightError(
      "claims-unavailable",
      `This state was saved ${where}, so a call could run twice. Give every Agent that starts or resumes the run ` +
        'the same "claims" option: { claim(key): Promise<boolean> }, on Redis SET NX or a unique row.',
    );
  }
  return {
    async claim(key) {
      for (const store of stores) if (!(await claimIn(store, key))) return false;
      return true;
    },
  };
}

async function claimIn(store: Claims, key: string): Promise<boolean> {
  let isFirst: unknown;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const silence = new Promise((_, reject) => {
    timer = setTimeout(reject, PATIENCE_SECONDS * 1000, `no reply in ${PATIENCE_SECONDS} s`);
  });
  try {
    isFirst = await Promise.race([store.claim(key), silence]);
  } catch (cause) {
    throw new ToolwrightError("claims-failed", `The claims store failed, so the call did not run: ${cause}`, { cause });
  } finally {
    clearTimeout(timer);
  }
  // A database's result object is truthy whether or not the row was new.
  if (typeof isFirst === "boolean") return isFirst;
  throw new ToolwrightError("claims-failed", 'claims.claim(key) must give true or false, as in (await ...) === "OK".');
}

/** Of all the copies of a run that have made the same number of rounds, only one may make the next. */
export async function claimRound(session: Session): Promise<boolean> {
  const { runId, rounds, claims } = session.state;
  return rounds >= (claims?.after ?? 0) && (await claimsOf(session)).claim(`${runId}:round-${rounds + 1}`);
}

/** Closes the calls of a round that another copy has taken, and ends the run. */
export function giveUpRound({ state }: Session): never {
  for (const call of state.calls) call.result = OUTCOME_UNKNOWN;
  throw new ToolwrightError(
    "already-resumed",
    "Another copy of this run has made calls since this state was saved, so these calls did not run. If that copy " +
      "crashed, resume the error's run.state: the model is then told that their outcome is unknown.",
  );
}
