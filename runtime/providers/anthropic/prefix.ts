/** The part of a request that precedes the messages, as JSON text that is the same on every turn. */

import { checksum } from "../../base/checksum.ts";
import { ToolwrightError } from "../../errors/classes.ts";
import { askForJson } from "../../model/ask-for-json.ts";
import type { ModelRequest, ModelTool } from "../../model/port.ts";
import { fitStrict, STRICT_LIMITS } from "../../spec/strict.ts";
import type { AnthropicOptions } from "./index.ts";
import { serialise, type Wire } from "./wire.ts";

const CACHE_MARK = { cache_control: { type: "ephemeral" } };
const TOOL_SEARCH = { type: "tool_search_tool_bm25_20251119", name: "tool_search_tool_bm25" };

type StrictUse = Record<keyof typeof STRICT_LIMITS, number>;

interface ToolList {
  /** The `tools` field with a comma before it, or nothing. */
  json: string;
  strictUse: StrictUse;
  checksum?: string;
}

export interface Prefix {
  /** An object that is still open. */
  json: string;
  /** Stands for the prompt and the tools, to which thinking is bound. */
  checksum(): string;
}

const limitPassedBy = (use: StrictUse): keyof StrictUse | undefined =>
  (["tools", "optionals", "unions"] as const).find((kind) => use[kind] > STRICT_LIMITS[kind]);

function strictUseOf(tools: readonly ModelTool[]): StrictUse {
  const fits = tools.filter((tool) => tool.strict).map((tool) => fitStrict(tool.inputSchema));
  const total = (kind: "optionals" | "unions"): number => fits.reduce((sum, fit) => sum + fit[kind], 0);
  const use = { tools: fits.length, optionals: total("optionals"), unions: total("unions") };
  const kind = limitPassedBy(use);
  if (!kind) return use;
  const what = {
    tools: "strict tools",
    optionals: "optional parameters in strict tools",
    unions: "unions in strict tools",
  };
  throw new ToolwrightError(
    "strict-limit",
    `This run has ${use[kind]} ${what[kind]}, and Anthropic allows ${STRICT_LIMITS[kind]}. ` +
      'Take "strict" off some tools: their arguments are checked without it too.',
  );
}

function listTools(tools: readonly ModelTool[], serverTools: readonly Wire[]): ToolList {
  const own = tools.map(({ name, description, inputSchema, strict, deferLoading }) => ({
    name,
    description,
    input_schema: inputSchema,
    strict: strict || undefined,
    defer_loading: deferLoading || undefined,
  }));
  const all: Wire[] = [...serverTools, ...own];
  const canSearch = serverTools.some((tool) => tool.type?.startsWith("tool_search_tool"));
  if (!canSearch && all.some((tool) => tool.defer_loading)) all.unshift(TOOL_SEARCH);
  const clash = all.slice(0, all.length - own.length).find(({ name }) => own.some((tool) => tool.name === name));
  if (clash) {
    throw new ToolwrightError(
      "duplicate-tool",
      `A tool and a server tool are both named "${clash.name}". Rename yours.`,
    );
  }
  const last = all.findLastIndex((tool) => !tool.defer_loading);
  if (last >= 0) all[last] = { ...CACHE_MARK, ...all[last] };
  return { json: all.length > 0 ? `,"tools":${serialise(all)}` : "", strictUse: strictUseOf(tools) };
}

/** The `format` that enforces a typed answer, if strict mode can express it in what the tools leave of its limits. */
function formatFor({ output }: ModelRequest, use: StrictUse): Wire | undefined {
  if (output?.type !== "object") return undefined;
  const { schema, obstacles, optionals, unions } = fitStrict(output);
  const total = { ...use, optionals: use.optionals + optionals, unions: use.unions + unions };
  return obstacles.length > 0 || limitPassedBy(total) ? undefined : { type: "json_schema", schema };
}

/** Writes the prefixes of one model. A list of tools is serialised once, however many runs use it. */
export class Prefixes {
  readonly #fields: Wire;
  readonly #serverTools: readonly Wire[];
  readonly #lists = new WeakMap<object, ToolList>();

  constructor(head: Wire, { extraBody, serverTools = [] }: AnthropicOptions) {
    this.#fields = { ...head, ...CACHE_MARK, ...extraBody };
    this.#serverTools = serverTools;
  }

  of(request: ModelRequest): Prefix {
    const list = this.#lists.get(request.tools) ?? listTools(request.tools, this.#serverTools);
    this.#lists.set(request.tools, list);
    const format = formatFor(request, list.strictUse);
    const system = [
      { type: "text", text: request.system, ...CACHE_MARK },
      { type: "text", text: request.runSystem },
      { type: "text", text: request.output && !format ? askForJson(request.output) : "" },
    ].filter((block) => block.text.trim());
    const fields = {
      ...this.#fields,
      ...(format && { output_config: { ...this.#fields.output_config, format } }),
      ...(system.length > 0 && { system }),
    };
    return {
      json: serialise(fields).slice(0, -1) + list.json,
      checksum() {
        list.checksum ??= checksum("", list.json);
        return checksum(list.checksum, serialise(system));
      },
    };
  }
}
