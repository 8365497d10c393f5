import type * as Sync from "typescript-7/sync";
import type { Report } from "./report.ts";

const ERROR: Sync.DiagnosticCategory.Error = 1;

function messageOf({ text, messageChain = [] }: Sync.Diagnostic, depth = 1): string {
  return [text, ...messageChain.map((next) => "  ".repeat(depth) + messageOf(next, depth + 1))].join("\n");
}

/** The diagnostics of TypeScript 7 come with their lines, so no file needs to be fetched. */
export function nativeReports(diagnostics: readonly Sync.Diagnostic[]): Report[] {
  return diagnostics.map((diagnostic) => {
    const { fileName, startPosition, sourceLines, pos, end, code, category } = diagnostic;
    const report: Report = { code, severity: category === ERROR ? "error" : "warning", message: messageOf(diagnostic) };
    if (!fileName || !startPosition) return report;
    const { line, character } = startPosition;
    const lineText = sourceLines?.find((source) => source.line === line)?.text.trimEnd() ?? "";
    const length = Math.min(end - pos, lineText.length - character);
    return { ...report, place: { fileName, line: line + 1, column: character + 1, lineText, length } };
  });
}
