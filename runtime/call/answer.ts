/** The forms of an answer. This needs no tool and no platform, so a workflow can check an answer with it too. */
import { answerDoesNotFit } from "../errors/resume.ts";
import type { PauseKind } from "../spec/options.ts";
import type { Answer } from "../tools/types.ts";

const GO_AHEAD = { confirmation: "{ approve: true }", input: "{ input: {...} }", external: "{ result }, { error }" };

const isRecord = (value: unknown): boolean => typeof value === "object" && value !== null && !Array.isArray(value);

/** Whether `answer` reports an outcome from elsewhere. It runs nothing, so it may also close a call after a crash. */
export const isClosing = (answer: Answer | undefined): boolean => !!answer && ("result" in answer || "error" in answer);

function fits(answer: Record<string, unknown>, kind: PauseKind): boolean {
  switch (Object.keys(answer).sort().join()) {
    case "deny":
    case "result":
    case "error":
      return true;
    case "approve":
      return kind === "confirmation" && answer.approve === true;
    case "approve,args":
      return kind === "confirmation" && answer.approve === true && isRecord(answer.args);
    case "input":
      return kind === "input" && isRecord(answer.input);
    default:
      return false;
  }
}

/** `answer` with only the keys that it sets. Throws `invalid-answer` unless its form fits a pause of this kind. */
export function readAnswer(tool: string, kind: PauseKind, answer: Answer): Answer {
  const entries = Object.entries(answer ?? {});
  // `{ result: undefined }` is a whole answer.
  const set = Object.fromEntries(entries.length > 1 ? entries.filter(([, value]) => value !== undefined) : entries);
  if (!fits(set, kind)) throw answerDoesNotFit(tool, `Give ${GO_AHEAD[kind]} or { deny: "reason" }.`);
  return set as Answer;
}
