import { checksum } from "../../../base/checksum.ts";

/**
 * A name that models accept for each of `names`: at most `room` characters, none of them `illegal`. A legal name stays.
 * One that is too long, or would meet another, ends in a hash of the original, so it is the same on every connection.
 */
export function portableNames(names: readonly string[], illegal: RegExp, room: number): Map<string, string> {
  const cleaned = new Map(names.map((name) => [name, name.replace(illegal, "_")]));
  const uses = new Map<string, number>();
  for (const clean of cleaned.values()) uses.set(clean, (uses.get(clean) ?? 0) + 1);
  const portable = ([name, clean]: [string, string]): [string, string] => {
    if (clean && clean.length <= room && (clean === name || uses.get(clean) === 1)) return [name, clean];
    const hash = `_${checksum("", name).split(".")[0]}`;
    return [name, clean.slice(0, Math.max(0, room - hash.length)) + hash];
  };
  return new Map([...cleaned].map(portable));
}
