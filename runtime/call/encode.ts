/** Decides what a model may read of a call that succeeded. */
import { liveResult } from "../errors/calls.ts";
import { type Failure, failure, type Success } from "../policies/policy.ts";
import { jsonToText, MAX_CHARS } from "../results/json.ts";
import { type ModelResult, type Returned, resultText, sendable, type Written, writeResult } from "../results/result.ts";
import type { Json } from "../spec/spec.ts";
import type { ToolDefinition } from "../tools/definition.ts";

/** A result as the encoder takes it. A method that returns `this` returns nothing: its fields are its own business. */
export function returnedBy({ spec, owner }: ToolDefinition, { result, isReplaced }: Success): Returned {
  const isNothing = result === owner || (spec?.void && !isReplaced);
  const value = isNothing ? undefined : result;
  return { value, owner, schema: isReplaced ? undefined : spec?.returns?.schema };
}

/** What to say for `undefined`. Only a compiled return type tells a search that found nothing from a plain action. */
function noValueText({ spec }: ToolDefinition, { result }: Success): string {
  const isAction = !spec || spec.void || spec.v < 2 || result !== undefined;
  return isAction ? "Done." : "There is no result.";
}

function withheld(name: string, { value, path }: NonNullable<Written["live"]>, { attempts }: Success): Failure {
  const steps = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`));
  const kind = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  return failure("withheld", liveResult(name, `result${steps.join("")}`, kind), attempts);
}

/** Never rejects. A result that holds a live object becomes a failure. */
export async function encodeSuccess(
  definition: ToolDefinition,
  success: Success,
  limit: number,
): Promise<Failure | { status: "done"; result: ModelResult; final?: Json }> {
  const { showResult, stopAfterToolCall } = definition.options;
  const returned = returnedBy(definition, success);
  const hasValue = returned.value !== undefined;
  const whole = showResult || stopAfterToolCall ? writeResult(returned, MAX_CHARS) : undefined;
  const sent = hasValue && showResult !== true ? resultText(returned, limit) : undefined;
  const live = whole?.live ?? sent?.live;
  if (live) return withheld(definition.name, live, success);

  const result: ModelResult = { isError: false, text: sent?.text ?? noValueText(definition, success) };
  if (showResult === true) result.text = "Done. The result was shown to the user.";
  if (whole && showResult) result.shown = hasValue ? jsonToText(whole.json) : "";
  if (sent?.blobs.length) {
    const { notes, files } = await (await import("../files/results.ts")).readBlobs(sent.blobs, limit);
    if (notes.length > 0) result.text = sendable([sent.text, ...notes].join("\n"), limit);
    if (files.length > 0) result.files = files;
  }
  return whole && stopAfterToolCall ? { status: "done", result, final: whole.json } : { status: "done", result };
}
