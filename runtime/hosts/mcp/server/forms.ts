/** A pause as an elicitation form, and a filled form as an answer. */
import type { ElicitRequestFormParams } from "@modelcontextprotocol/server";
import type { Pause } from "../../../policies/policy.ts";
import type { JsonSchema } from "../../../spec/spec.ts";
import type { Answer } from "../../../tools/types.ts";
import { visibleJson } from "../../terminal/screen.ts";

export type Form = Pick<ElicitRequestFormParams, "message" | "requestedSchema">;

const FORMATS = /^(email|uri|date|date-time)$/;
const RESULT: JsonSchema = { properties: { result: { type: "string" } }, required: ["result"] };

const choicesOf = (schema: JsonSchema = {}): unknown[] | undefined => {
  const choices = schema.enum?.filter((each) => each !== null);
  return choices?.every((each) => typeof each === "string") ? choices : undefined;
};

/** Forms are flat. Any other value is typed as JSON, which the decoder reads. It checks every rule, shown or not. */
function toField(name: string, schema: JsonSchema): object {
  const { description, default: preset, minimum, maximum, minLength, maxLength, format = "" } = schema;
  const [type] = [schema.type].flat().filter((each) => each !== "null");
  const field = { title: name, description, default: preset ?? undefined };
  if (choicesOf(schema)) return { ...field, type: "string", enum: choicesOf(schema) };
  if (type === "boolean") return { ...field, type };
  if (type === "number" || type === "integer") return { ...field, type, minimum, maximum };
  if (type === "string")
    return { ...field, type, minLength, maxLength, format: FORMATS.test(format) ? format : undefined };
  if (type === "array" && choicesOf(schema.items)) {
    return { ...field, type, items: { type: "string", enum: choicesOf(schema.items) } };
  }
  const { description: _, ...shape } = schema;
  return { title: name, type: "string", description: `${description ?? ""} As JSON: ${JSON.stringify(shape)}`.trim() };
}

export function formOf(message: string, { properties = {}, required }: JsonSchema = {}): Form {
  const fields = Object.entries(properties).map(([name, schema]) => [name, toField(name, schema)]);
  return { message, requestedSchema: { type: "object", properties: Object.fromEntries(fields), required } };
}

/** `fault` says what was wrong with the last answer. */
export function formFor(tool: string, { kind, args, fields, changed }: Pause, fault: string): Form {
  const call = Object.keys(args).length > 0 ? `${tool} with ${visibleJson(args)}` : tool;
  const ask = (question: string, schema?: JsonSchema): Form =>
    formOf([changed && "The call has changed since you answered.", question, fault].filter(Boolean).join("\n"), schema);
  if (kind === "confirmation") return ask(`Run ${call}?`);
  return kind === "input" ? ask(`Fill in to run ${call}.`, fields) : ask(`Give the result of ${call}.`, RESULT);
}

/** Only an accepted form goes ahead. */
export function answerFrom({ kind }: Pause, response: unknown): Answer {
  const { action, content } = Object(response);
  if (action !== "accept") return { deny: "" };
  if (kind === "confirmation") return { approve: true };
  return kind === "input" ? { input: content ?? {} } : { result: content?.result };
}
