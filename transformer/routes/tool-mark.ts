import type { Location } from "../result.ts";

const MARK = /(?<=^[ \t]*|\*[ \t]*|\/\*\*.*[ \t])@tool(?![\w/-])|\bschemaOf(?=<)/m;

/**
 * The first sure sign of a tool in a file whose types cannot be read. It is stricter than `mayHoldTools`, as it fails
 * a build. Whatever it misses stays uncompiled, and the runtime refuses that.
 */
export function findToolMark(fileName: string, text: string): Location | undefined {
  const match = MARK.exec(text);
  return match ? { fileName, start: match.index, end: match.index + match[0].length } : undefined;
}
