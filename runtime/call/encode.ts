/** Decides what a model may read of an outcome. */
import { ToolError } from "../errors/classes.ts";
import type { BoundTool } from "../toolbox/bound-tool.ts";
import { DEFINITION } from "../tools/definition.ts";
import { describeBlob, describeError, toText } from "./json.ts";
import type { EncodeSettings, Failure, ModelResult, Outcome } from "./outcome.ts";

const DEFAULT_RESULT_CHARS = 100_000;
const UNKNOWN = "Its outcome is unknown: it may have taken effect.";

/** Providers refuse blank text, and half of a surrogate pair. */
function sendable(text: string, limit: number): string {
  const cut =
    text.length > limit ? `${text.slice(0, limit)}\n[Cut: only the first ${limit} characters are shown.]` : text;
  return /\S/.test(cut) ? cut.replace(/\p{Cs}/gu, "\ufffd") : JSON.stringify(cut);
}

async function failureText(name: string, failure: Failure, { onToolError }: EncodeSettings): Promise<string> {
  const { reason, error, args, attempts } = failure;
  if (reason === "arguments" || reason === "denied") return (error as Error).message;
  if (reason === "aborted") return attempts > 0 ? `The call was interrupted. ${UNKNOWN}` : "The call was not run.";
  let chosen: unknown;
  try {
    chosen = await onToolError?.(error, { name, args });
  } catch {
    // The call still needs its one result, and the default text is always safe.
  }
  const isChosen = typeof chosen === "string" && /\S/.test(chosen);
  const text = isChosen ? (chosen as string) : describeError(error);
  if (reason === "timeout") return `${isChosen ? text : "The call timed out."} ${UNKNOWN}`;
  if (reason === "withheld") return `The call ran, but its result was withheld: ${text}`;
  if (reason === "vetoed") return `The call was not run: ${text}`;
  return isChosen || error instanceof ToolError ? text : `The tool failed: ${text}`;
}

/** Never rejects. */
export async function encodeOutcome(
  tool: BoundTool,
  outcome: Outcome,
  settings: EncodeSettings = {},
): Promise<ModelResult> {
  const limit = settings.maxResultChars ?? DEFAULT_RESULT_CHARS;
  if (outcome.status === "failed") {
    const text = await failureText(tool.name, outcome, settings);
    return { isError: true, text: sendable(text, limit) };
  }
  const result = visibleResult(tool, outcome.result);
  const { showResult } = tool.options;
  const shown = showResult ? { shown: toText(result) } : undefined;
  if (showResult === true) return { isError: false, text: "Done. The result was shown to the user.", ...shown };

  const blobs: Blob[] = [];
  const onBlob = (blob: Blob): string => {
    blobs.push(blob);
    return describeBlob(blob);
  };
  // Each value takes at least one character, so any past `limit` would be cut anyway.
  const text = result === undefined ? "Done." : toText(result, { mostValues: limit, onBlob });
  if (blobs.length === 0) return { isError: false, text: sendable(text, limit), ...shown };
  const { notes, files } = await (await import("../files/results.ts")).readBlobs(blobs, limit);
  return {
    isError: false,
    text: sendable([text, ...notes].join("\n"), limit),
    ...(files.length > 0 && { files }),
    ...shown,
  };
}

/** `result`, or nothing for a method that returns `this`, whose fields are nobody else's business. */
export function visibleResult(tool: BoundTool, result: unknown): unknown {
  return result === tool[DEFINITION].owner ? undefined : result;
}
