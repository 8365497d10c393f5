/** What the model is told of a program: its output, or what its calls had done when it failed. */
import type { Effect, JournalCall } from "./journal.ts";
import { LOOKUP, type Stop, type Turn } from "./sandbox/port.ts";

export interface Output {
  logs: string[];
  returned?: Turn["returned"];
  unhandled: Stop[];
}

/** For each heading. Past it, calls are only counted. */
const MAX_LIST_CHARS = 8000;

const HEADINGS: Record<Effect, string> = {
  done: "These calls have already taken effect, and a new program would repeat them",
  unknown: "These calls were cut short, and may have taken effect",
  failed: "These calls failed",
  none: "These calls did not run",
};

export function describeOutput({ logs, returned, unhandled }: Output): string {
  const errors = unhandled.map(({ message, line }) => `Unhandled${line ? ` at line ${line}` : ""}: ${message}`);
  const lines = [...logs, ...errors];
  const value = returned?.text;
  if (lines.length === 0) return value ?? "The program ended. It returned nothing and logged nothing.";
  return (value === undefined ? lines : [...lines, `Returned: ${value}`]).join("\n");
}

function listOf(calls: readonly JournalCall[], maxChars: number): string[] {
  const lines: string[] = [];
  const rest = new Map<string, number>();
  let chars = 0;
  for (const { tool, summary } of calls) {
    const line = `- ${tool}(${summary})`;
    chars += line.length;
    if (chars <= maxChars) lines.push(line);
    else rest.set(tool, (rest.get(tool) ?? 0) + 1);
  }
  const counts = [...rest].map(([tool, count]) => `${count} of ${tool}`);
  return counts.length > 0 ? [...lines, `- and later ones: ${counts.join(", ")}`] : lines;
}

/** A call that still waits did not run, unless its children or an outside caller may have done some of it. */
const effectOf = ({ effect, children, isHandedOut }: JournalCall): Effect =>
  effect ?? (children || isHandedOut ? "unknown" : "none");

export function describeCalls(all: readonly JournalCall[]): string {
  const calls = all.filter(({ tool }) => tool !== LOOKUP);
  const sections = Object.entries(HEADINGS).flatMap(([effect, heading]) => {
    const members = calls.filter((call) => effectOf(call) === effect);
    // What has not run matters less, and a flood has a thousand of them.
    const maxChars = effect === "none" ? MAX_LIST_CHARS / 8 : MAX_LIST_CHARS;
    return members.length > 0 ? [`${heading}:`, ...listOf(members, maxChars)] : [];
  });
  return calls.some((call) => effectOf(call) !== "none") ? sections.join("\n") : "No call has run.";
}
