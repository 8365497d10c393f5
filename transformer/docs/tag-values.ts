/** Where the value of `@tool` or of a schema tag ends. What follows it is prose again. */
import { OPTIONS, PAUSE_OPTIONS } from "../../runtime/spec/options.ts";
import type { Cursor } from "./cursor.ts";

const spellings = (names: readonly string[]): string => names.join("|").replace(/[A-Z]/g, "[_-]?$&");
const BARE_OPTION = new RegExp(`(?:${spellings(Object.keys(OPTIONS))})\\s*(?:[:=,]|$)`, "iy");
const PAUSE = new RegExp(spellings(PAUSE_OPTIONS), "i");
const OPENS_OPTIONS = /\(|\{(?!@)/y;

/**
 * The options in brackets. Options written without brackets come back too, so that they fail to parse: read as prose,
 * they would lose a pause. `nextTag` gives the column at which the line's next tag starts.
 */
export function takeToolOptions(cursor: Cursor, nextTag: () => number): string {
  cursor.take(/\s*(?:[:=.,;–—-]\s*)?/y);
  cursor.wrapTo(/\(?\s*\{(?!@)|\($/y);
  if (cursor.sees(OPENS_OPTIONS)) return cursor.takeBracketed();
  const end = nextTag();
  const isOptions = cursor.sees(BARE_OPTION) || PAUSE.test(cursor.line.text.slice(cursor.column, end));
  return isOptions ? cursor.takeUpTo(end).trim() : "";
}

export function takeSchemaValue(cursor: Cursor, name: string, nextTag: () => number): string {
  cursor.take(name === "pattern" ? /:?\s+/y : /\s*(?:[:=]\s*)?/y);
  if (/^(hidden|ignore|internal)$/.test(name) || PAUSE.test(name)) return "";
  if (name === "pattern" || name === "deprecated") return cursor.takeUpTo(nextTag()).trim();
  if (name === "default" || name === "example") {
    if (name === "default") cursor.wrapTo(/[[{]/y);
    return cursor.sees(/["'`[{]/y) ? cursor.takeBracketed() : cursor.takeUpTo(nextTag()).trim();
  }
  const isFlag = name === "integer" || name === "uniqueItems";
  const token = cursor.take(isFlag ? /(?:true|false)\b/y : /[^\s@]*/y);
  // A sentence after the value is prose, and a few words such as a unit are a remark.
  cursor.take(/[\s.,;:–—-]*/y);
  if (!isFlag && !cursor.sees(/[\p{Lu}\p{Lo}]/uy)) cursor.takeUpTo(nextTag());
  return token.replace(/^[({]/, "").replace(/[)}]?[.,;]?$/, "");
}
