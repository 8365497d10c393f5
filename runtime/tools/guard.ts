/**
 * A function that pauses refuses to run during the call of a tool that does not. The build puts a check at the top of
 * its body, and this file knows which call is under way.
 */
import type { AsyncLocalStorage } from "node:async_hooks";
import { reachedWithoutPause } from "../errors/tools.ts";
import { isPlain } from "../spec/copy.ts";
import { pausesOf, statesPause } from "../spec/options.ts";
import { KEYS } from "../spec/spec.ts";
import { methodOf, withCheck } from "./compiled.ts";
import type { ToolDefinition } from "./definition.ts";
import { kitDefinitions } from "./kit.ts";

/** A server or a queue that a call starts keeps this for good, so the call empties it when it ends. */
interface OpenCall {
  definition: ToolDefinition | undefined;
}

/** One for all copies of toolwright in a program, so fields may only be added. Emitted code calls the functions. */
interface Guard {
  /** For a function that pauses. `origin` is given when only `tool(fn, options)` makes it pause. */
  check(name: string, origin?: string): void;
  /** For a method whose pause depends on its object. */
  checkMethod(name: string, owner: unknown): void;
  /** Whether each method of an object pauses, as far as that has been asked or told. */
  methods: WeakMap<object, Map<string, boolean>>;
  storage?: AsyncLocalStorage<OpenCall> | undefined;
  /** The calls that are under way with no storage, and the latest of them. */
  untracked: { count: number; latest?: OpenCall; startedAt: number };
}

const GUARD = Symbol.for(KEYS.guard);
const PAUSES = Symbol.for(KEYS.pauses);

/** How long a call with no storage is suspected. One that hangs must not block a function for ever. */
const MAX_UNTRACKED_MS = 30_000;

const globals = globalThis as { [GUARD]?: Guard; [PAUSES]?: true; AsyncLocalStorage?: typeof AsyncLocalStorage };

function sharedGuard(): Guard {
  globals[GUARD] ??= {
    check: refuseDuringCall,
    checkMethod,
    methods: new WeakMap(),
    untracked: { count: 0, startedAt: 0 },
  };
  return globals[GUARD];
}

/** Says that the program has a function that pauses. Emitted code does the same as its module loads. */
export function expectPauses(): void {
  globals[PAUSES] = true;
}

/** The storage slows every promise on some hosts, so a program with nothing to guard has none. */
function storageOf(guard: Guard): Guard["storage"] {
  if (!guard.storage && globals[PAUSES]) {
    const host = globalThis.process?.getBuiltinModule?.("node:async_hooks") ?? globals;
    guard.storage = host.AsyncLocalStorage && new host.AsyncLocalStorage<OpenCall>();
  }
  return guard.storage;
}

/** The tool whose call is under way, if it says nothing of pausing. */
function unguardedCaller(): ToolDefinition | undefined {
  const guard = sharedGuard();
  const storage = storageOf(guard);
  const { count, latest, startedAt } = guard.untracked;
  // A tool can load the program's first pausing function with `import()`, too late for its own call to be tracked.
  const suspect = storage && count > 0 && Date.now() - startedAt < MAX_UNTRACKED_MS ? latest : undefined;
  const caller = (storage?.getStore() ?? suspect)?.definition;
  return caller && !statesPause(caller.options) ? caller : undefined;
}

/** Throws during the call of a tool that says nothing of pausing. */
export function refuseDuringCall(name: string, origin?: string): void {
  const caller = unguardedCaller();
  if (!caller) return;
  // `tool(fn, options)` leaves `fn` free to be a tool with other options.
  const { owner, spec } = caller;
  const isItself = (!owner || isPlain(owner)) && spec?.name === name && spec.origin === origin;
  if (!isItself) throw reachedWithoutPause(name, caller.name);
}

function methodsOf(owner: object): Map<string, boolean> {
  const { methods } = sharedGuard();
  const known = methods.get(owner) ?? new Map<string, boolean>();
  methods.set(owner, known);
  return known;
}

function pausesOn(owner: object, method: string): boolean {
  const known = methodsOf(owner);
  try {
    if (!known.has(method)) {
      const [definition] = kitDefinitions(owner, undefined, { include: [method] });
      known.set(method, pausesOf(definition?.options ?? {}).length > 0);
    }
  } catch {
    // The method is no tool of this object, or the object is still being constructed.
  }
  return known.get(method) ?? false;
}

function checkMethod(method: string, owner: unknown): void {
  const caller = unguardedCaller();
  if (!caller || Object(owner) !== owner) return;
  const isItself = caller.owner === owner && caller.method === method;
  if (!isItself && pausesOn(owner as object, method)) throw reachedWithoutPause(method, caller.name);
}

/** If `definition` pauses, has its method guard itself on its object, whichever layer of options the pause is from. */
export function guardMethod({ options, owner, method, spec }: ToolDefinition): void {
  if (pausesOf(options).length === 0) return;
  expectPauses();
  if (!owner || method === undefined) return;
  methodsOf(owner).set(method, true);
  const target = methodOf({ owner, method });
  if (!spec?.unchecked || target !== Reflect.get(owner, method)) return;
  const value = withCheck(target as object, () => checkMethod(method, owner));
  Reflect.defineProperty(owner, method, { value, writable: true, configurable: true });
}

/** Runs `work` as a call of `definition`. The call lasts until `work` returns, or until its promise settles. */
export function withinCall<Value>(definition: ToolDefinition, work: () => Value): Value {
  const guard = sharedGuard();
  const storage = storageOf(guard);
  const { untracked } = guard;
  const call: OpenCall = { definition };
  const isUntracked = !storage && !statesPause(definition.options);
  if (isUntracked)
    Object.assign(untracked, { count: untracked.count + 1, latest: { definition }, startedAt: Date.now() });
  const end = (): void => {
    call.definition = undefined;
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
