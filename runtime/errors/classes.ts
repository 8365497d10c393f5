/** The errors that toolwright throws, and those that a tool throws for the model to read. */
import type { ErrorCode } from "./codes.ts";

/**
 * Makes `instanceof type` hold for errors of another copy of toolwright, such as the one that a published tool brings
 * along, or the CommonJS build beside the ES module. A user's own subclass keeps the ordinary test.
 */
export function shareAcrossCopies(type: abstract new (...args: never[]) => Error, name: string): void {
  const brand = Symbol.for(`toolwright.${name}`);
  Object.defineProperties(type.prototype, {
    [brand]: { value: true },
    name: { value: name, writable: true, configurable: true },
  });
  Object.defineProperty(type, Symbol.hasInstance, {
    value(this: object, value: unknown): boolean {
      return this === type
        ? brand in Object(value)
        : Object.prototype.isPrototypeOf.call(Reflect.get(this, "prototype"), value as object);
    },
  });
}

/** A fault that the developer must mend, or a call that could not finish. Its message names the cause and the fix. */
export class ToolwrightError extends Error {
  /** Stable and in kebab-case, such as `"not-compiled"`. */
  readonly code: ErrorCode | (string & {});
  /** Set when a model's provider is down, overloaded or out of reach, so that another model may still answer. */
  declare readonly outage?: true;

  constructor(code: ErrorCode | (string & {}), message: string, options?: ErrorOptions & { outage?: boolean }) {
    super(message, options);
    this.code = code;
    if (options?.outage) this.outage = true;
  }
}
shareAcrossCopies(ToolwrightError, "ToolwrightError");

/** The catalogue makes its errors with this, which takes only a listed code. */
export const fault = (
  code: ErrorCode,
  message: string,
  options?: ErrorOptions & { outage?: boolean },
): ToolwrightError => new ToolwrightError(code, message, options);

/** Throw this from a tool or a hook to let the model read the message. Of any other error it sees only the class and `code`. */
export class ToolError extends Error {}
shareAcrossCopies(ToolError, "ToolError");

/** A `ToolError` that says nothing has happened yet, so the call is safe to repeat, up to `maxRetries` times. */
export class RetryableError extends ToolError {}
shareAcrossCopies(RetryableError, "RetryableError");
