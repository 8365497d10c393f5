/** The answer of a Task with an `output` schema. It is always checked here, whatever the provider enforces. */
import { ToolwrightError } from "../errors/classes.ts";
import { MESSAGES_VERSION } from "../model/messages.ts";
import type { Json, JsonSchema } from "../spec/spec.ts";
import { checkWith, jsonSchemaOf } from "../tools/foreign-schema.ts";
import type { StandardSchema } from "../tools/standard-schema.ts";
import { answerText } from "./ask-model.ts";
import type { Done } from "./loop.ts";
import type { RunState } from "./state.ts";

const MAX_CORRECTIONS = 2;

/** The whole text, its only code block, or all that follows some words of preamble. Two values are no answer. */
function jsonIn(text: string): { value: Json } | undefined {
  const fenced = text.split(/^```\w*[ \t]*\r?$/m);
  const opening = text.search(/^[[{]/m);
  for (const candidate of [text, fenced.length === 3 ? fenced[1] : "", opening > 0 ? text.slice(opening) : ""]) {
    try {
      return { value: JSON.parse(candidate?.trim() ?? "") };
    } catch {}
  }
  return undefined;
}

export class TypedOutput {
  readonly schema: JsonSchema;
  readonly #standard: StandardSchema;
  #corrections = 0;

  constructor(standard: StandardSchema) {
    this.#standard = standard;
    this.schema = jsonSchemaOf(standard);
  }

  /** Takes a tool's result as the answer, if it fits. */
  async accept(value: Json): Promise<Done | undefined> {
    const checked = await checkWith(this.#standard, value);
    return checked.ok ? { output: checked.value } : undefined;
  }

  /** Takes the model's answer, or adds a message that asks it to correct it. */
  async read({ messages }: RunState): Promise<Done | undefined> {
    const json = jsonIn(answerText(messages));
    const checked = json ? await checkWith(this.#standard, json.value) : undefined;
    if (checked?.ok) return { output: checked.value };
    const faults = checked?.message ?? "It is not JSON.";
    const text = `Your answer does not match the schema.\n${faults}\nGive the whole answer again, as JSON only.`;
    messages.push({ v: MESSAGES_VERSION, role: "user", content: [{ type: "text", text }] });
    if (this.#corrections++ < MAX_CORRECTIONS) return undefined;
    const message = `The model's answer does not match the task's "output" after ${MAX_CORRECTIONS} corrections.\n${faults}`;
    throw new ToolwrightError("invalid-output", message);
  }
}
