/** What the model is told of a program: its output, or what its calls had done when it failed. */
import { sendable } from "../../results/result.ts";
import type { Effect, Journal, JournalCall } from "./journal.ts";
import type { Limits } from "./limits.ts";
import { LOOKUP, type SandboxUpdate, type Stop } from "./sandbox/port.ts";

export interface Output {
  logs: string[];
  returned?: SandboxUpdate["returned"];
  unhandled: Stop[];
}

export interface ProgramStop extends Omit<Stop, "reason"> {
  reason: Stop["reason"] | "timeout" | "stuck" | "diverged" | "fault";
  /** For a `fault`: what the host threw. */
  cause?: unknown;
}

const MAX_LOG_CHARS = 4000;
const MAX_LINE_CHARS = 200;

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

function describeCalls(all: readonly JournalCall[]): string {
  const calls = all.filter(({ tool }) => tool !== LOOKUP);
  const sections = Object.entries(HEADINGS).flatMap(([effect, heading]) => {
    const members = calls.filter((call) => effectOf(call) === effect);
    // What has not run matters less, and a flood has a thousand of them.
    const maxChars = effect === "none" ? MAX_LIST_CHARS / 8 : MAX_LIST_CHARS;
    return members.length > 0 ? [`${heading}:`, ...listOf(members, maxChars)] : [];
  });
  return calls.some((call) => effectOf(call) !== "none") ? sections.join("\n") : "No call has run.";
}

function causeOf({ reason, message }: ProgramStop, limits: Limits): string {
  const megabytes = limits.memoryBytes / 2 ** 20;
  const causes: Record<ProgramStop["reason"], string> = {
    syntax: `SyntaxError: ${message}. Write the body of an async function, with no import or export.`,
    thrown: String(message),
    compute: `It computed for more than ${limits.computeMs / 1000} seconds. Look for an endless loop, or do less.`,
    memory: `It needed more than ${megabytes} MB of memory. Keep less data at once.`,
    calls: `It made more than ${limits.calls} calls. Split the work over several programs.`,
    arguments: `The arguments of its calls came to more than ${limits.argumentChars} characters. Send less.`,
    output: `It logged or returned more than ${limits.outputChars} characters. Give back only what is needed.`,
    timeout: `It took more than ${limits.timeoutMs / 1000} seconds. Split the work over several programs.`,
    stuck: "It waits for a promise that nothing will settle. There are no timers, and no call is under way.",
    diverged: "After a pause it did not make the calls that it had made before, so no answer was acted on.",
    fault: "The sandbox broke down. This is no fault of the program.",
  };
  return causes[reason];
}

export function describeFailure(stop: ProgramStop, limits: Limits, journal: Journal, logs: string[]): string {
  const lines = journal.code.split("\n");
  // An unclosed bracket is noticed past the last line.
  const line = stop.line && Math.min(stop.line, lines.length);
  const parts = [`The program failed${line ? ` at line ${line}` : ""}. ${causeOf(stop, limits)}`];
  if (line) parts.push(`${line} | ${lines[line - 1]?.trim().slice(0, MAX_LINE_CHARS)}`);
  parts.push(describeCalls(journal.calls));
  if (logs.length > 0) parts.push("Its output:", sendable(logs.join("\n"), MAX_LOG_CHARS));
  return parts.join("\n");
}
