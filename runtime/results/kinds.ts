/** Tells values apart by their shape, as they may come from another realm or another copy of a library. */
import { ToolError } from "../errors/classes.ts";
import { KEYS } from "../spec/spec.ts";

const KIT_SPEC = Symbol.for(KEYS.kit);

export const hasMethod = (value: object, name: PropertyKey): boolean => typeof Reflect.get(value, name) === "function";

export const isError = (value: unknown): boolean =>
  value instanceof Error || Object.prototype.toString.call(value) === "[object Error]";

/** A stream of Node's or of the web's. The data of functional libraries has a `pipe` too, but no events. */
export const isStream = (value: object): boolean =>
  (hasMethod(value, "pipe") && hasMethod(value, "on")) || hasMethod(value, "getReader");

/** Whether an instance is a connection or a service rather than data. Its fields may hold tokens and cookies. */
export function isLive(value: object): boolean {
  const isMessage = "headers" in value && hasMethod(value, "arrayBuffer");
  if (isMessage || isStream(value) || hasMethod(value, "getWriter") || KIT_SPEC in value) return true;
  // The documents of some database libraries are emitters, and say what their data is.
  if (hasMethod(value, "toJSON")) return false;
  const isEmitter = hasMethod(value, "addEventListener") || (hasMethod(value, "on") && hasMethod(value, "emit"));
  // An SDK's client keeps the `fetch` that it sends with, beside its key.
  return isEmitter || (Object.hasOwn(value, "fetch") && hasMethod(value, "fetch"));
}

/** A minifier leaves names such as `d` or `Xe`, which would only mislead a model. */
const isTellingName = (name: unknown): boolean => typeof name === "string" && /^(?=.*[a-z]{3})[\w.-]{4,64}$/.test(name);

const isCode = (code: unknown): boolean => typeof code !== "object" && /^[\w.-]{1,64}$/.test(String(code ?? ""));

/** What a model may know of an error. Messages can hold secrets, so only a `ToolError` gives its own. */
export function describeError(error: unknown): string {
  try {
    if (error instanceof ToolError && error.message.trim()) return error.message;
    const { name, code, constructor: type } = Object(error);
    const given = name === "Error" || !isError(error) ? type?.name : name;
    const kind = isTellingName(given) ? given : "Error";
    return isCode(code) ? `${kind} (${code})` : kind;
  } catch {
    return "Error";
  }
}
