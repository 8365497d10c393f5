/** Tools that yield. */
import { ToolwrightError } from "../errors/classes.ts";

/** Yields are kept in case they turn out to be the result, so an endless generator must not fill the memory. */
const MOST_YIELDS = 1_000_000;

export type Source = Iterable<unknown> | AsyncIterable<unknown>;

/** A generator, another iterator or a stream; not a collection. */
export function isGenerator(value: unknown): value is Source {
  if (typeof value !== "object" || value === null) return false;
  return (
    Symbol.asyncIterator in value || (Symbol.iterator in value && typeof Reflect.get(value, "next") === "function")
  );
}

/** Runs `source` to its end: its return value, else its yields. If `onYield` throws, `source` is closed. */
export async function drain(source: Source, onYield: (value: unknown) => void): Promise<unknown> {
  let returned: unknown;
  async function* keepingReturn(): AsyncGenerator<unknown> {
    returned = yield* source;
  }
  const yields: unknown[] = [];
  for await (const value of keepingReturn()) {
    onYield(value);
    if (yields.push(value) > MOST_YIELDS) {
      throw new ToolwrightError("too-many-yields", `A tool yielded more than ${MOST_YIELDS} values.`);
    }
  }
  return returned === undefined ? yields : returned;
}
