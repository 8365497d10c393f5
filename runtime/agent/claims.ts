/**
 * Where answers are claimed. By default each paused turn gets a store of its own, which its state names. A machine
 * that lacks that store cannot know what was spent there, so it refuses; and deleting a store is always safe.
 */
import { ToolwrightError } from "../errors.ts";
import { fileStores } from "./file-claims.ts";
import type { Claims } from "./options.ts";

const CUSTOM = "custom";

/** Shared by every copy of toolwright in the process. */
function memoryStores(): Map<string, Set<string>> {
  const key = Symbol.for("toolwright.claims");
  const holder = globalThis as { [key]?: Map<string, Set<string>> };
  holder[key] ??= new Map();
  return holder[key];
}

/** Makes a store for a turn that has paused, and returns its name. */
export async function createClaims(custom: Claims | undefined): Promise<string> {
  if (custom) return CUSTOM;
  const id = crypto.randomUUID();
  if (await fileStores()?.create(id)) return `files:${id}`;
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
export async function claimsNamed(name: string | undefined, custom: Claims | undefined): Promise<Claims> {
  const stores = [custom, await defaultStore(name ?? "")].filter((store) => store !== undefined);
  if (stores.length === 0) {
    const where = name === CUSTOM ? 'by an Agent with its own "claims"' : "on another machine, or its claims are gone";
    throw new ToolwrightError(
      "claims-unavailable",
      `This run was paused ${where}, so an answer could be spent twice. Give every Agent that pauses or resumes it ` +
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
  try {
    isFirst = await store.claim(key);
  } catch (cause) {
    throw new ToolwrightError("claims-failed", `The claims store failed, so the call did not run: ${cause}`, { cause });
  }
  // A database's result object is truthy whether or not the row was new.
  if (typeof isFirst === "boolean") return isFirst;
  throw new ToolwrightError("claims-failed", 'claims.claim(key) must give true or false, as in (await ...) === "OK".');
}
