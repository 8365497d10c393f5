/** Diagnostics as people read them: ours and the compiler's, in the compiler's own two layouts. */
import { relative } from "node:path";
import { styleText } from "node:util";
import type { Diagnostic } from "../result.ts";

/** Lines and columns count from 1. */
interface Place {
  fileName: string;
  line: number;
  column: number;
  lineText: string;
  /** Of the part of the span that is on this line. */
  length: number;
}

export interface Report extends Pick<Diagnostic, "code" | "severity" | "message"> {
  place?: Place;
}

/** For a fault that belongs to no file. */
export const NOWHERE = { fileName: "", start: 0, end: 0 } as const;

export const isError = ({ severity }: Pick<Report, "severity">): boolean => severity === "error";

export const shortPath = (fileName: string): string => relative(".", fileName).replaceAll("\\", "/") || ".";

/** Users' text goes to a terminal, so control codes other than line feeds and tabs are replaced. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");

export type Placer = (span: { fileName: string; start: number; end: number }) => Place | undefined;

/** Turns offsets into lines and columns, reading each file once. */
export function placer(textOf: (fileName: string) => string): Placer {
  const files = new Map<string, { text: string; starts: number[] }>();
  return ({ fileName, start, end }) => {
    if (!fileName) return undefined;
    let file = files.get(fileName);
    if (!file) {
      const text = textOf(fileName);
      const breaks = [...text.matchAll(/\r\n|[\r\n\u2028\u2029]/g)];
      file = { text, starts: [0, ...breaks.map((match) => match.index + match[0].length)] };
      files.set(fileName, file);
    }
    const index = file.starts.findLastIndex((offset) => offset <= start);
    const column = start - (file.starts[index] ?? 0);
    const lineText = file.text.slice(file.starts[index], file.starts[index + 1]).trimEnd();
    const length = Math.min(end - start, lineText.length - column);
    return { fileName, line: index + 1, column: column + 1, lineText, length };
  };
}

export function toReports(diagnostics: readonly Diagnostic[], textOf: (fileName: string) => string): Report[] {
  const placeOf = placer(textOf);
  return diagnostics.map(({ code, severity, message, ...span }) => ({ code, severity, message, place: placeOf(span) }));
}

/** `file(line,column): error TS123: message`, which editors and CI services recognise. */
export function formatLine({ place, severity, code, message }: Report): string {
  const where = place ? `${shortPath(place.fileName)}(${place.line},${place.column}): ` : "";
  return printable(`${where}${severity} TS${code}: ${message}`);
}

/** For a terminal: in colour, with the line of source. */
export function formatFrame({ place, severity, code, message }: Report): string {
  const colour = severity === "error" ? "red" : "yellow";
  const heading = `${styleText(colour, severity)} ${styleText("gray", `TS${code}:`)} ${printable(message)}`;
  if (!place) return `${heading}\n`;
  const { fileName, line, column, length } = place;
  const source = printable(place.lineText);
  const gutter = `${line} | `;
  const indent = " ".repeat(gutter.length) + source.slice(0, column - 1).replace(/[^\t]/g, " ");
  return [
    `${styleText("cyan", `${printable(shortPath(fileName))}:${line}:${column}`)} - ${heading}\n`,
    styleText("gray", gutter) + source,
    `${indent}${styleText(colour, "~".repeat(Math.max(length, 1)))}\n`,
  ].join("\n");
}

/** In the order of the source, each once: several tools can meet the same fault in a type that they share. */
export function inOrder(reports: readonly Report[]): Report[] {
  const unique = [...new Map(reports.map((report) => [formatLine(report), report])).values()];
  return unique.sort(
    ({ place: a }, { place: b }) =>
      (a?.fileName ?? "").localeCompare(b?.fileName ?? "") ||
      (a?.line ?? 0) - (b?.line ?? 0) ||
      (a?.column ?? 0) - (b?.column ?? 0),
  );
}

/** Ends a build. Its stack is only its message, as the fault is in the user's project and not in our code. */
export class BuildError extends Error {
  readonly #reports: readonly Report[];

  constructor(reports: readonly Report[]) {
    super(inOrder(reports).map(formatLine).join("\n"));
    // Bundlers print the stack as well, unless it opens in this usual way.
    this.stack = `${this.name}: ${this.message}\n`;
    this.#reports = reports;
  }

  get reports(): readonly Report[] {
    return this.#reports;
  }
}

/** For a fault that was diagnosed at `NOWHERE`. */
export const setupError = (fault: Diagnostic): BuildError => new BuildError(toReports([fault], () => ""));
