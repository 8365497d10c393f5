/** A request as the options of the provider's `doStream`. */
import { checksum } from "../../base/checksum.ts";
import { askForJson } from "../../model/ask-for-json.ts";
import type { Message } from "../../model/messages.ts";
import type { ModelRequest, ModelTool } from "../../model/port.ts";
import type { Wire } from "../wire.ts";
import type { Dialect } from "./dialect.ts";
import { Prompts } from "./prompt.ts";
import { strictEverywhere } from "./schemas.ts";

/** A cache mark finds an earlier request's entry only this many blocks back. */
const LOOK_BACK = 20;

/** All of a request but its messages. */
export interface Prefix {
  system: string;
  fields: Wire;
  /** At least as many as it takes in the request. */
  bytes: number;
  /** Stands for the prompt and the tools, to which Claude's reasoning is bound. */
  checksum: string;
}

interface ToolList {
  tools: Wire[];
  length: number;
  checksum: string;
}

// `deferLoading` is not passed on: without a tool search, a hidden tool would be lost.
function toTool({ name, description, inputSchema, strict, examples }: ModelTool, dialect: Dialect): Wire {
  const tool: Wire = { type: "function", name, description, inputSchema: dialect.toSchema(inputSchema) };
  // Unless told otherwise, OpenAI makes a tool strict, and the model then fills in every optional property.
  if (dialect.maker !== "claude") tool.strict = strict && !!strictEverywhere(inputSchema);
  else if (strict) tool.strict = true;
  if (examples?.length) tool.inputExamples = examples.map((input) => ({ input }));
  return tool;
}

/** Stored reasoning holds a checksum of this text, so its fields must keep their order. */
const describe = (tools: readonly ModelTool[]): string =>
  JSON.stringify(
    tools.map(({ name, description, inputSchema, strict, deferLoading, examples }) => {
      return {
        name,
        description,
        inputSchema,
        strict,
        deferLoading,
        examples: examples?.length ? examples : undefined,
      };
    }),
  );

/** Writes the calls of one model. */
export class Calls {
  readonly #dialect: Dialect;
  readonly #settings: Wire;
  readonly #prompts: Prompts;
  readonly #lists = new WeakMap<object, ToolList>();

  constructor(dialect: Dialect, settings: Wire) {
    this.#dialect = dialect;
    this.#settings = settings;
    this.#prompts = new Prompts(dialect);
  }

  prefixOf(request: ModelRequest): Prefix {
    const { output } = request;
    const { maker, isOpenAiApi, toSchema } = this.#dialect;
    const list = this.#listOf(request.tools);
    // Always asked for in words too, as a provider with no structured output drops the schema.
    const system = [request.system, request.runSystem, output && askForJson(output)].filter(Boolean).join("\n\n");
    const fields = { ...this.#settings };
    if (list.tools.length > 0) fields.tools = list.tools;
    // Beside tools, other providers refuse a schema, or let it keep the model from calling them.
    const enforced = output && (list.tools.length === 0 || isOpenAiApi) && strictEverywhere(output);
    if (enforced) fields.responseFormat = { type: "json", schema: toSchema(enforced) };
    // On AI SDK 6, Claude's provider shows a server-side fallback in no other way.
    if (fields.providerOptions?.anthropic?.fallbacks) fields.includeRawChunks = true;
    const bytes = 3 * (list.length + system.length);
    return { system, fields, bytes, checksum: maker === "claude" ? checksum(list.checksum, system) : "" };
  }

  write(prefix: Prefix, messages: readonly Message[]): { call: Wire; binding: string } {
    const { prompt, binding } = this.#prompts.write(messages, prefix.checksum);
    const marked = [prompt.length - 1];
    // A turn of many calls would hide the last request's entry, so that place is marked again.
    const isLongTurn = prompt.slice(-2).flatMap(({ content }) => content).length >= LOOK_BACK;
    // A mark of the user's own on the request would make a fifth.
    if (isLongTurn && !this.#ownMark) marked.push(prompt.length - 3);
    for (const index of marked) {
      const message = prompt[index];
      if (message && message.role !== "assistant") prompt[index] = this.#withMark(message);
    }
    if (prefix.system.trim()) prompt.unshift(this.#withMark({ role: "system", content: prefix.system }));
    return { call: { ...prefix.fields, prompt }, binding };
  }

  get #ownMark(): Wire | undefined {
    return this.#settings.providerOptions?.anthropic?.cacheControl;
  }

  /** Claude caches only up to a mark. The other providers cache by themselves. */
  #withMark(item: Wire): Wire {
    if (this.#dialect.maker !== "claude") return item;
    return { ...item, providerOptions: { anthropic: { cacheControl: this.#ownMark ?? { type: "ephemeral" } } } };
  }

  #listOf(given: readonly ModelTool[]): ToolList {
    let list = this.#lists.get(given);
    if (!list) {
      const text = describe(given);
      const tools = given.map((tool) => toTool(tool, this.#dialect));
      const last = tools.pop();
      if (last) tools.push(this.#withMark(last));
      list = { tools, length: text.length, checksum: checksum("", text) };
      this.#lists.set(given, list);
    }
    return list;
  }
}
