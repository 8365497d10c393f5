/** Values that travel as JSON and arrive as the real thing. The real thing is accepted too. */
import { fromBase64 } from "../spec/base64.ts";
import type { Revival } from "../spec/spec.ts";
import { ARRAY, classOf, OTHER } from "./kinds.ts";
import { type Decode, miss, type Reader } from "./walk.ts";

/** Reading digits costs more than their number. */
const LONGEST_BIGINT = 10_000;

function toMap(json: object): unknown {
  const pairs = Array.isArray(json) ? json : Object.entries(json);
  const map = new Map(pairs);
  return map.size === pairs.length ? map : undefined;
}

/** The class, how checked JSON becomes one (nothing, or a throw, if it cannot), and what that asks beyond the schema. */
const REVIVALS: Record<Revival, readonly [name: string, revive: (json: never) => unknown, demand?: string]> = {
  date: ["Date", (text: string) => (Number.isNaN(+new Date(text)) ? undefined : new Date(text))],
  url: ["URL", (text: string) => new URL(text)],
  bytes: [
    "Uint8Array",
    (json: string | Uint8Array) => (typeof json === "string" ? fromBase64(json) : new Uint8Array(json)),
  ],
  bigint: [
    "BigInt",
    (text: string) => (text.length > LONGEST_BIGINT ? undefined : BigInt(text)),
    ` of at most ${LONGEST_BIGINT} digits`,
  ],
  set: ["Set", (items: unknown[]) => new Set(items)],
  map: ["Map", toMap, " with no key twice"],
};

export function revivingReader({ decode, kinds, expected }: Reader, revival: Revival): Reader {
  const [name, revive, demand = ""] = REVIVALS[revival];
  /** What has members or literals to check goes back through the schema. */
  const decodeReal: Decode = (real, walk) => {
    if (revival === "bigint") return decode(`${real}`, walk);
    if (revival !== "set" && revival !== "map") return real;
    return decode(kinds & ARRAY ? [...(real as [])] : Object.fromEntries(real as []), walk);
  };
  return {
    kinds: kinds | OTHER,
    expected,
    decode(given, walk) {
      const before = walk.misses.length;
      const json = (typeof given !== "string" && classOf(given) === name ? decodeReal : decode)(given, walk);
      if (json === null || walk.misses.length > before) return json;
      try {
        return revive(json as never) ?? miss(walk, expected + demand, given);
      } catch {
        return miss(walk, expected, given);
      }
    },
  };
}
