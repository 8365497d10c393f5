import { formatFrame, formatLine, inOrder, isError, type Report } from "../project/report.ts";

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** Prints code frames on a terminal and single lines elsewhere, and gives the exit code. */
export function printReports(reports: readonly Report[], stream: NodeJS.WriteStream): number {
  for (const report of inOrder(reports)) stream.write(`${stream.isTTY ? formatFrame(report) : formatLine(report)}\n`);
  return reports.some(isError) ? 1 : 0;
}
