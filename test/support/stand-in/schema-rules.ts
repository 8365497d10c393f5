/** What the API asks of tools and schemas. Written apart from runtime/spec, so that each can catch the other out. */
import { Ajv2020 } from "ajv/dist/2020.js";
import { isObject, type Loose, type MessagesRequest } from "./request.ts";

const ajv = new Ajv2020();
const examplesAjv = new Ajv2020({ strict: false, validateFormats: false });

const STRICT_KEYWORDS = new Set(
  `type title description default enum const anyOf $ref $defs properties required additionalProperties items minItems
  pattern format`.split(/\s+/),
);
const STRICT_FORMATS = new Set("date-time time date duration email hostname uri ipv4 ipv6 uuid".split(" "));
const HARD_PATTERN_PARTS = ["(?=", "(?!", "(?<=", "(?<!", "\\b", "\\B", "\\1", "\\2", "\\k<", "\\p{", "\\P{"];

interface Tally {
  optional: number;
  union: number;
}

function* strictNodeFaults(node: Loose): Generator<string> {
  for (const keyword of Object.keys(node)) if (!STRICT_KEYWORDS.has(keyword)) yield `'${keyword}' is not supported`;
  if (!["type", "anyOf", "enum", "const", "$ref"].some((keyword) => keyword in node)) yield "a type is required";
  if ([node.type].flat().includes("object") && node.additionalProperties !== false) {
    yield "'additionalProperties' must be false";
  }
  if (node.minItems > 1) yield "'minItems' must be 0 or 1";
  if (node.format && !STRICT_FORMATS.has(node.format)) yield `format '${node.format}' is not supported`;
  if (HARD_PATTERN_PARTS.some((part) => node.pattern?.includes(part))) yield "the pattern is too complex";
  if ([node.const, ...(node.enum ?? [])].some((value) => typeof value === "object" && value !== null)) {
    yield "'enum' and 'const' must be primitive";
  }
}

function* strictFaults(root: Loose, at: string, tally: Tally): Generator<string> {
  function* visit(node: Loose, path: string, openRefs: string[]): Generator<string> {
    if (!isObject(node)) return yield `${path}: a type is required`;
    for (const fault of strictNodeFaults(node)) yield `${path}: ${fault} in a strict schema`;
    if (node.anyOf || Array.isArray(node.type)) tally.union++;
    for (const [key, property] of Object.entries<Loose>(node.properties ?? {})) {
      if (!node.required?.includes(key)) tally.optional++;
      yield* visit(property, `${path}.properties.${key}`, openRefs);
    }
    for (const branch of node.anyOf ?? []) yield* visit(branch, `${path}.anyOf`, openRefs);
    if (node.items) yield* visit(node.items, `${path}.items`, openRefs);
    if (!node.$ref) return;
    const target = node.$ref === "#" ? root : root.$defs?.[node.$ref.replace("#/$defs/", "")];
    if (!target) yield `${path}: '$ref' must be local`;
    else if (openRefs.includes(node.$ref)) yield `${path}: recursive schemas are not supported`;
    else yield* visit(target, path, [...openRefs, node.$ref]);
  }
  yield* visit(root, at, []);
}

function* draftFaults(schema: unknown, at: string): Generator<string> {
  if (!isObject(schema) || !ajv.validate("https://json-schema.org/draft/2020-12/schema", schema)) {
    yield `${at}: JSON schema is invalid. It must match JSON Schema draft 2020-12`;
  }
}

function* customToolFaults(tool: Loose, at: string, tally: Tally): Generator<string> {
  const fields = /^(type|name|description|input_schema|strict|cache_control|defer_loading|input_examples)$/;
  for (const field of Object.keys(tool)) {
    const known = fields.test(field) || field === "eager_input_streaming" || field === "allowed_callers";
    if (!known) yield `${at}.${field}: Extra inputs are not permitted`;
  }
  const schema = tool.input_schema;
  yield* draftFaults(schema, `${at}.input_schema`);
  if (schema.type !== "object") yield `${at}.input_schema.type: Input should be 'object'`;
  if (schema.anyOf || schema.oneOf || schema.allOf) {
    yield `${at}.input_schema: does not support oneOf, allOf, or anyOf at the top level`;
  }
  for (const key of Object.keys(schema.properties ?? {})) {
    if (!/^[a-zA-Z0-9_.-]{1,64}$/.test(key))
      yield `${at}.input_schema.properties: Property key '${key}' is not allowed`;
  }
  for (const [index, example] of (tool.input_examples ?? []).entries()) {
    if (!examplesAjv.validate(schema, example)) yield `${at}.input_examples.${index}: does not match input_schema`;
  }
  if (tool.strict) yield* strictFaults(schema, `${at}.input_schema`, tally);
}

/** Lazy: each rule may assume that those before it held. */
export function* schemaFaults({ tools = [], output_config }: MessagesRequest): Generator<string> {
  const tally: Tally = { optional: 0, union: 0 };
  for (const [index, tool] of tools.entries()) {
    const at = `tools.${index}`;
    if (!/^[a-zA-Z0-9_-]{1,128}$/.test(tool.name ?? "")) yield `${at}.name: String should match ^[a-zA-Z0-9_-]{1,128}$`;
    if (tool.defer_loading && tool.cache_control) yield `${at}: a deferred tool cannot have cache_control`;
    if ((tool.type ?? "custom") === "custom") yield* customToolFaults(tool, at, tally);
  }
  if (new Set(tools.map((tool) => tool.name)).size < tools.length) yield "tools: Tool names must be unique";
  if (tools.some((tool) => tool.defer_loading)) {
    if (tools.every((tool) => tool.defer_loading)) yield "tools: At least one tool must not be deferred";
    if (!tools.some((tool) => tool.type?.startsWith("tool_search_tool"))) {
      yield "tools: defer_loading needs a tool search tool";
    }
  }
  if (output_config?.format) {
    yield* draftFaults(output_config.format.schema, "output_config.format.schema");
    yield* strictFaults(output_config.format.schema, "output_config.format.schema", tally);
  }
  if (tools.filter((tool) => tool.strict).length > 20) yield "tools: Too many strict tools (limit 20)";
  if (tally.optional > 24) yield "Strict schemas have too many optional parameters (limit 24)";
  if (tally.union > 16) yield "Strict schemas have too many union parameters (limit 16)";
}
