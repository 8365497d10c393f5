/** Values that are plain JSON already. */

/** A deep copy that shares nothing with `value`. */
export const copyJson = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value);
  entries.sort(([one], [other]) => (one < other ? -1 : 1));
  return Object.fromEntries(entries);
}

/** The same text for equal values, also after a database has reordered their keys. */
export const canonicalJson = (value: unknown): string => JSON.stringify(value, withSortedKeys);
