import { expect, test } from "vitest";
import { geminiFaults, mistralFaults, openAiFaults } from "../support/stand-in/other-rules.ts";

const object = (x, more = {}) => ({
  type: "object",
  properties: { x },
  required: ["x"],
  additionalProperties: false,
  ...more,
});
const withTool = (parameters, strict?) => ({ input: [], tools: [{ parameters, strict }] });
const declared = (x) => ({ contents: [], tools: [{ functionDeclarations: [{ parameters: object(x) }] }] });
const text = { type: "string" };

test.each([
  ["type 'object'", openAiFaults, withTool(text, false)],
  ["missing items", openAiFaults, withTool(object({ type: "array" }), false)],
  ["lookaround", openAiFaults, withTool(object({ ...text, pattern: "^(?!a)" }), false)],
  [
    "'uri'",
    openAiFaults,
    { input: [], text: { format: { strict: true, schema: object({ ...text, format: "uri" }) } } },
  ],
  ["'type' key", openAiFaults, withTool(object({ const: 1 }), true)],
  ["additionalProperties", openAiFaults, withTool(object(text, { additionalProperties: true }), true)],
  ["every key", openAiFaults, withTool(object(text, { required: [] }))],
  ["too long", openAiFaults, { messages: [{ tool_call_id: "a".repeat(41) }] }],
  ["mime type", geminiFaults, { ...declared(text), generationConfig: { responseMimeType: "application/json" } }],
  ["items", geminiFaults, declared({ type: "array" })],
  ["format", geminiFaults, declared({ ...text, format: "uri" })],
  ["empty", geminiFaults, { contents: [{ parts: [] }] }],
  ["thought_signature", geminiFaults, { contents: [{ parts: [{ functionCall: {} }] }] }],
  ["responses", geminiFaults, { contents: [{ parts: [{ functionCall: {}, thoughtSignature: "s" }] }] }],
  ["nine letters", mistralFaults, { messages: [{ role: "assistant", tool_calls: [{ id: "toolu_01A" }] }] }],
  ["after role", mistralFaults, { messages: [{ role: "tool", tool_call_id: "abcDEF123" }, { role: "user" }] }],
  ["images", mistralFaults, { messages: [{ role: "user", content: Array(9).fill({ type: "image_url" }) }] }],
])("refused: %s", (reason, rules, body) => {
  expect([...rules(body)][0]).toContain(reason);
});
