/** The errors of turning functions, instances and kits into tools. */
import { didYouMean } from "../spec/nearest.ts";
import { SPEC_VERSION } from "../spec/spec.ts";
import { fault, type ToolwrightError } from "./classes.ts";

/** Names a value in a message, without showing what it holds. */
export function nameOf(value: unknown): string {
  if (typeof value === "function") return `The function "${value.name || "(anonymous)"}"`;
  if (typeof value !== "object" || !value) return `A value of type ${value === null ? null : typeof value}`;
  const type = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  return type === "Object" ? `The object { ${Object.keys(value).slice(0, 5).join(", ")} }` : `The ${type} instance`;
}

export const newerSpec = (version: unknown): ToolwrightError =>
  fault(
    "unknown-version",
    `A tool was compiled to spec version ${version}, and this toolwright reads ${SPEC_VERSION}. Upgrade toolwright.`,
  );

export const buildFailed = (message: string): ToolwrightError => fault("build-failed", message);

export const notCompiled = (subject: string, marking = ""): ToolwrightError =>
  fault(
    "not-compiled",
    `${subject} was not compiled by toolwright. ${marking}Build with \`toolwright build\`, tspc, a toolwright bundler plugin or \`node --import toolwright/register\`: plain tsc and tsx skip the transformer.`,
  );

/** Why `value`, which has no spec, cannot be a tool. */
export function notATool(value: unknown): ToolwrightError {
  if (Object(value) !== value) {
    return fault("not-a-tool", `${nameOf(value)} is not a tool. Pass a function, an instance or a kit.`);
  }
  if (value instanceof Promise) return fault("not-a-tool", "A promise is not a tool. Await it first.");
  if (typeof value === "function" && /^class\b/.test(Function.prototype.toString.call(value))) {
    return fault("not-a-tool", `The class ${value.name} is not a tool. Pass an instance: new ${value.name}().`);
  }
  return notCompiled(nameOf(value), "Put @tool in its doc comment, or write it directly in tool(...) or a tool list. ");
}

export const missingMethod = (owner: object, method: string): ToolwrightError =>
  fault("not-a-tool", `${nameOf(owner)} has no method "${method}". Assign it, or exclude it.`);

export const unmarkedMethod = (owner: object, method: string): ToolwrightError =>
  fault(
    "unmarked-method",
    `${nameOf(owner)} has tools and the unmarked public method "${method}". Name its tools: tool(instance, { include: [...] }).`,
  );

export const optionError = (owner: string, message: string): ToolwrightError =>
  fault("invalid-option", `Invalid options for "${owner}": ${message}`);

export const noSuchTool = (kit: string, key: string, keys: readonly string[]): ToolwrightError =>
  optionError(kit, `It has no tool "${key}".${didYouMean(key, keys)} It has: ${keys.join(", ")}.`);

export const emptyFixedValue = (tool: string, path: string): ToolwrightError =>
  optionError(tool, `"fixed" gives undefined for "${path}". Give a value, or use "omit".`);

export const overriddenPause = (owner: object, method: string, option: string): ToolwrightError =>
  fault(
    "lost-pause",
    `${nameOf(owner)} overrides "${method}", which pauses, and would run without that pause. Restate "${option}" in its options. Set it to false if no pause is meant.`,
  );

export const reachedWithoutPause = (pausing: string, caller: string): ToolwrightError =>
  fault(
    "lost-pause",
    `"${pausing}" pauses, and did not run: it was reached from a call of "${caller}", which does not. Give "${caller}" a pause, or requiresConfirmation: false if none is meant. If this is your own job in a queue that the tool shares, wrap the job in AsyncResource.bind.`,
  );
