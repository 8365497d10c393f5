/**
 * The code that runs in the sandbox before the program, and gives it `tools`, `findTools` and `console`. It is a
 * function of the host's callbacks, which take only text. The host relies on nothing here for its safety.
 */
import { LOOKUP } from "./port.ts";

export const PRELUDE = `(function (onCall, onLog, onReturn, onThrow) {
  "use strict";
  const { parse, stringify } = JSON;
  const waiting = new Map();

  // Values take the form that they have in arguments. JSON alone would turn NaN into null, and a Map into {}.
  function toPlain(key, value) {
    if (typeof value === "bigint") return String(value);
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Error) return String(value);
    if (value instanceof Promise) return "[a promise that was not awaited]";
    if (value instanceof Set) return [...value];
    if (!(value instanceof Map)) return value;
    return [...value.keys()].every((each) => typeof each === "string") ? Object.fromEntries(value) : [...value];
  }

  function toText(value) {
    if (typeof value === "function") return "[a function that was not called]";
    const plain = toPlain("", value);
    return typeof plain === "object" ? stringify(plain, toPlain) ?? "undefined" : String(plain);
  }

  function toLogText(value) {
    try {
      return toText(value);
    } catch (error) {
      return "[" + error.message + "]";
    }
  }

  function call(tool, args) {
    // Made now, so that its stack has the line of the call.
    const error = new Error();
    return new Promise((resolve, reject) => {
      const number = onCall(tool, stringify(args ?? {}, toPlain) ?? "0");
      waiting.set(number, { resolve, reject, error, tool });
    });
  }

  const log = (...values) => void onLog(values.map(toLogText).join(" "));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, table: log, dir: log };
  globalThis.findTools = (query = "") => call("${LOOKUP}", { query: [query].flat().join(" ") });
  globalThis.tools = new Proxy({}, {
    get(target, name) {
      if (typeof name !== "string" || name === "then" || name === "toJSON") return undefined;
      return (...args) => call(name, args.length > 1 ? args : args[0]);
    },
  });

  return {
    describe: (error) => stringify([toLogText(error), String(error?.stack)]),
    async run(program) {
      try {
        const value = await program();
        onReturn(value === undefined ? undefined : toText(value));
      } catch (error) {
        onThrow(error);
      }
    },
    settle(number, value, message) {
      const { resolve, reject, error, tool } = waiting.get(number);
      waiting.delete(number);
      if (message === undefined) resolve(value === undefined ? undefined : parse(value));
      else reject(Object.assign(error, { name: "ToolError", message: parse(message), tool }));
    },
  };
})`;
