/** Reads what the build attached to a value, and explains its absence. */
import { ToolwrightError } from "../errors/classes.ts";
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
    if (spec.v !== SPEC_VERSION) {
      throw new ToolwrightError(
        "unknown-version",
        `A tool was compiled to spec version ${spec.v}, and this toolwright reads ${SPEC_VERSION}. Upgrade toolwright.`,
      );
    }
    parsed.set(json, spec);
  }
  return spec;
}

/** `spec`, unless the build refused the code that it stands for. */
export function accepted<Spec extends object>(spec: Spec | Refusal): Spec {
  if ("error" in spec) throw new ToolwrightError("build-failed", spec.error);
  return spec;
}

/** Own properties only: a class inherits from its base class's constructor, and an instance from its prototype. */
export const ownValue = <Value>(holder: object, key: symbol): Value | undefined =>
  Object.hasOwn(holder, key) ? (holder as Record<symbol, Value>)[key] : undefined;

/** The value inside a site envelope and the spec written for it there; any other value as it is. */
export function unwrap(source: unknown): [target: unknown, siteJson?: string] {
  const json = (source as Record<symbol, string> | undefined)?.[SITE];
  return json ? [(source as { target: unknown }).target, json] : [source];
}

export function notCompiled(subject: string, marking: string): ToolwrightError {
  return new ToolwrightError(
    "not-compiled",
    `${subject} was not compiled by toolwright. ${marking}Build with \`toolwright build\`, tspc, a toolwright bundler plugin or \`node --import toolwright/register\`: plain tsc and tsx skip the transformer.`,
  );
}

/** Names a value in a message, without showing what it holds. */
export function nameOf(value: unknown): string {
  if (typeof value === "function") return `The function "${value.name || "(anonymous)"}"`;
  if (typeof value !== "object" || !value) return `A value of type ${value === null ? null : typeof value}`;
  const type = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  return type === "Object" ? `The object { ${Object.keys(value).slice(0, 5).join(", ")} }` : `The ${type} instance`;
}

/** Why `value`, which has no spec, cannot be a tool. */
export function notATool(value: unknown): ToolwrightError {
  const invalid = (message: string): ToolwrightError => new ToolwrightError("not-a-tool", message);
  if (Object(value) !== value) return invalid(`${nameOf(value)} is not a tool. Pass a function, an instance or a kit.`);
  if (value instanceof Promise) return invalid("A promise is not a tool. Await it first.");
  if (typeof value === "function" && /^class\b/.test(Function.prototype.toString.call(value))) {
    return invalid(`The class ${value.name} is not a tool. Pass an instance: new ${value.name}().`);
  }
  return notCompiled(nameOf(value), "Put @tool in its doc comment, or write it directly in tool(...) or a tool list. ");
}
