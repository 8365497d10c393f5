/** What OpenAI, Gemini and Mistral are documented, or reported, to refuse. Each takes a request's body. */
import { isObject, type Loose } from "./request.ts";

export type Rules = (body: Loose) => Iterable<string>;

function* subschemas(schema: unknown): Generator<Loose> {
  if (!isObject(schema)) return;
  yield schema;
  const named = [schema.properties, schema.$defs].flatMap((each) => Object.values(each ?? {}));
  for (const inner of [...named, schema.items, schema.additionalProperties, ...(schema.anyOf ?? [])]) {
    yield* subschemas(inner);
  }
}

const lacksItems = (schema: Loose): boolean => [schema.type].flat().includes("array") && !schema.items;

const OPENAI_FORMATS = "date-time time date duration email hostname ipv4 ipv6 uuid".split(" ");

function* openAiSchemaFaults(root: Loose, isStrict: boolean): Generator<string> {
  if (root.type !== "object") yield "schema must be of type 'object'";
  for (const schema of subschemas(root)) {
    if (lacksItems(schema)) yield "array schema missing items";
    if (/\(\?<?[=!]/.test(schema.pattern ?? "")) yield "regex lookaround is not supported";
    if (!isStrict) continue;
    if (schema.format && !OPENAI_FORMATS.includes(schema.format)) yield `'${schema.format}' is not a valid format`;
    if (!schema.type && !schema.anyOf && !schema.$ref) yield "schema must have a 'type' key";
    if (schema.type !== "object") continue;
    if (schema.additionalProperties !== false) yield "'additionalProperties' is required to be false";
    if (Object.keys(schema.properties).length !== schema.required?.length) yield "'required' must have every key";
  }
}

/** For both Responses and Chat Completions. */
export function* openAiFaults(body: Loose): Generator<string> {
  for (const tool of body.tools ?? []) {
    // Responses makes a tool strict unless it is told otherwise.
    const { parameters, strict = !tool.function } = tool.function ?? tool;
    yield* openAiSchemaFaults(parameters, strict);
  }
  const format = body.text?.format ?? body.response_format?.json_schema;
  if (format?.schema) yield* openAiSchemaFaults(format.schema, format.strict);
  for (const { call_id = "", tool_call_id = "" } of body.input ?? body.messages) {
    if (call_id.length > 64 || tool_call_id.length > 40) yield "a call's id is too long";
  }
}

export function* geminiFaults({ tools = [], contents, generationConfig = {} }: Loose): Generator<string> {
  const declarations: Loose[] = tools.flatMap((tool: Loose) => tool.functionDeclarations ?? []);
  if (declarations.length > 0 && generationConfig.responseMimeType === "application/json") {
    yield "Function calling with a response mime type of 'application/json' is unsupported";
  }
  // These two fields hold OpenAPI's subset. The newer ones, which end in JsonSchema, take any schema.
  for (const root of [...declarations.map(({ parameters }) => parameters), generationConfig.responseSchema]) {
    for (const schema of subschemas(root)) {
      if (lacksItems(schema)) yield "items: missing field";
      if (schema.type === "string" && !/^(enum|date-time)$/.test(schema.format ?? "enum"))
        yield "format: not supported";
    }
  }
  const partsWith = (content: Loose | undefined, field: string): Loose[] =>
    content?.parts.filter((part: Loose) => part[field]) ?? [];
  for (const [index, content] of contents.entries()) {
    const calls = partsWith(content, "functionCall");
    if (content.parts.length === 0) yield "contents.parts must not be empty";
    if (calls.length === 0) continue;
    if (!calls[0]?.thoughtSignature) yield "Function call is missing a thought_signature";
    if (partsWith(contents[index + 1], "functionResponse").length !== calls.length) {
      yield "the number of function responses must equal the number of calls";
    }
  }
}

export function* mistralFaults({ messages }: Loose): Generator<string> {
  for (const [index, { role, tool_calls = [], tool_call_id }] of messages.entries()) {
    for (const id of [...tool_calls.map((call: Loose) => call.id), ...(role === "tool" ? [tool_call_id] : [])]) {
      if (!/^[a-zA-Z0-9]{9}$/.test(id)) yield `Tool call id was ${id} but must be nine letters or digits`;
    }
    if (role === "user" && messages[index - 1]?.role === "tool") yield "Unexpected role 'user' after role 'tool'";
  }
  const images = messages.flatMap(({ content }: Loose) => content).filter((part: Loose) => part?.type === "image_url");
  if (images.length > 8) yield "The number of images exceeds the maximum of 8";
}
