/** Every build fault, by name. The reference page is generated from this. */
import type { Diagnostic, Location } from "../result.ts";
import { DOC_FAULTS } from "./doc-faults.ts";
import type { CatalogueEntry, EntryValues } from "./entry.ts";
import { SETUP_FAULTS } from "./setup-faults.ts";
import { TOOL_FAULTS } from "./tool-faults.ts";
import { TYPE_FAULTS } from "./type-faults.ts";

export const CATALOGUE = { ...DOC_FAULTS, ...TYPE_FAULTS, ...TOOL_FAULTS, ...SETUP_FAULTS } as const;

export type FaultName = keyof typeof CATALOGUE;
export type FaultValues<Name extends FaultName> = EntryValues<(typeof CATALOGUE)[Name]>;

/** Messages quote users' text and end up on a terminal, so control codes are written out. */
const printable = (text: string): string =>
  text.replace(/\p{Cc}/gu, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`);

export function diagnose<Name extends FaultName>(name: Name, at: Location, values: FaultValues<Name>): Diagnostic {
  const { code, cause, fix, warning }: CatalogueEntry = CATALOGUE[name];
  const message = `${cause} ${fix}`
    .replace(/\{(\w+)\}/g, (_, key: string) => printable(String((values as Record<string, unknown>)[key])))
    .trim();
  return {
    fileName: at.fileName,
    start: at.start,
    end: at.end,
    code,
    severity: warning ? "warning" : "error",
    message,
  };
}

const MAX_NAMES = 12;

/** Names for a message: the first few of a long list. */
export function someOf(names: Iterable<string>): string {
  const all = [...names];
  const more = all.length > MAX_NAMES ? ` and ${all.length - MAX_NAMES} more` : "";
  return all.slice(0, MAX_NAMES).join(", ") + more || "none";
}
