/**
 * A function that pauses refuses to run during the call of a tool that does not. The build puts a check at the top of
 * its body, and this file answers it.
 */
import { reachedWithoutPause } from "../errors/tools.ts";
import { isPlain } from "../spec/copy.ts";
import { pausesOf, statesPause } from "../spec/options.ts";
import { KEYS } from "../spec/spec.ts";
import { methodOf, withCheck } from "./compiled.ts";
import { type CallTracker, currentCaller, expectPauses, trackCall } from "./current-call.ts";
import type { ToolDefinition } from "./definition.ts";
import { kitDefinitions } from "./kit.ts";

/** One for all copies of toolwright in a program, so fields may only be added. Emitted code calls the functions. */
interface Guard extends CallTracker {
  /** For a function that pauses. `origin` is given when only `tool(fn, options)` makes it pause. */
  check(name: string, origin?: string): void;
  /** For a method whose pause depends on its object. */
  checkMethod(name: string, owner: unknown): void;
  /** Whether each method of an object pauses, as far as that has been asked or told. */
  methods: WeakMap<object, Map<string, boolean>>;
}

const GUARD = Symbol.for(KEYS.guard);

const globals = globalThis as { [GUARD]?: Guard };

function sharedGuard(): Guard {
  globals[GUARD] ??= {
    check: refuseDuringCall,
    checkMethod,
    methods: new WeakMap(),
    untracked: { count: 0, startedAt: 0 },
  };
  return globals[GUARD];
}

/** The tool whose call has led here, if it says nothing of pausing. */
function unguardedCaller(): ToolDefinition | undefined {
  const caller = currentCaller(sharedGuard());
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

/** Runs `work` as a call of `definition`, so that a pausing function which it reaches knows who has called. */
export function withinCall<Value>(definition: ToolDefinition, work: () => Value): Value {
  return trackCall(sharedGuard(), definition, work);
}
