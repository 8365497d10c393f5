/** Reads what the build attached to a value. */
import { buildFailed, newerSpec } from "../errors/tools.ts";
import { KEYS, type Refusal, SPEC_VERSION } from "../spec/spec.ts";

export const TOOL_SPEC = Symbol.for(KEYS.tool);
export const KIT_SPEC = Symbol.for(KEYS.kit);
const SITE = Symbol.for(KEYS.site);

/** By text. The texts are constants of the program, and a server may list the same tools anew for each request. */
const parsed = new Map<string, unknown>();

/** Parses a spec that the build emitted. The result is shared: do not change it. */
export function parseSpec<Spec>(json: string): Spec | Refusal {
  let spec = parsed.get(json) as Refusal | undefined;
  if (!spec) {
    spec = JSON.parse(json) as Refusal;
    if (![1, SPEC_VERSION].includes(spec.v)) throw newerSpec(spec.v);
    parsed.set(json, spec);
  }
  return spec;
}

/** `spec`, unless the build refused the code that it stands for. */
export function accepted<Spec extends object>(spec: Spec | Refusal): Spec {
  if ("error" in spec) throw buildFailed(spec.error);
  return spec;
}

/** Own properties only: a class inherits from its base class's constructor, and an instance from its prototype. */
export const ownValue = <Value>(holder: object, key: symbol): Value | undefined =>
  Object.hasOwn(holder, key) ? (holder as Record<symbol, Value>)[key] : undefined;

/** The object that a method was taken from, and its key there. */
export interface Binding {
  owner: object;
  method: string;
}

const UNGUARDED = Symbol.for("toolwright.unguarded");

/** `method` with `check` before each call. Its properties and its spec show through. */
export function withCheck(method: object, check: () => void): object {
  return new Proxy(method, {
    get: (target, key) => (key === UNGUARDED ? target : Reflect.get(target, key)),
    apply(target, owner, values) {
      check();
      return Reflect.apply(target as () => unknown, owner, values);
    },
  });
}

/** A method as it was before `withCheck`, so that it is the same tool each time that it is listed. */
export function methodOf({ owner, method }: Binding): unknown {
  const value = (owner as Record<string, Record<symbol, unknown> | undefined> | undefined)?.[method];
  return value?.[UNGUARDED] ?? value;
}

/** The value inside a site envelope, the spec written for it there and its object; any other value as it is. */
export function unwrap(source: unknown): [target: unknown, siteJson?: string, binding?: Binding] {
  const json = (source as Record<symbol, string> | undefined)?.[SITE];
  if (!json) return [source];
  const { target, owner, method } = source as Binding & { target: unknown };
  return method === undefined ? [target, json] : [methodOf({ owner, method }), json, { owner, method }];
}
