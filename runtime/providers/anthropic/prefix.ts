/** The part of a request that precedes the messages, as JSON text that is the same on every turn. */
import { checksum } from "../../base/checksum.ts";
import type { ModelRequest, ModelTool } from "../../model/port.ts";
import { serialise, type Wire } from "../wire.ts";
import type { Settings } from "./options.ts";

export interface Prefix {
  /** An object that is still open. */
  json: string;
  /** At least as many as `json` takes. */
  bytes: number;
  /** Stands for the prompt and the tools, to which thinking is bound. */
  checksum(): string;
}

interface ToolList {
  /** The `tools` field with a comma before it, or nothing. */
  json: string;
  checksum?: string;
  /** The prefix that these tools last had, and the request that it was written for. */
  last?: { prefix: Prefix; key: unknown[] };
}

/** The cache's lifetime is no part of what the model reads. */
const withoutTtl = (json: string): string => json.replace(/("cache_control":\{"type":"ephemeral"),"ttl":"\w+"/g, "$1");

async function listTools(tools: readonly ModelTool[], { serverTools, cacheMark }: Settings): Promise<ToolList> {
  let all: Wire[] = tools.map(({ name, description, inputSchema, strict, deferLoading, examples }) => ({
    name,
    description,
    input_schema: inputSchema,
    strict: strict || undefined,
    defer_loading: deferLoading || undefined,
    input_examples: examples?.length ? examples : undefined,
  }));
  if (tools.some((tool) => tool.strict)) (await import("./strict.ts")).checkStrictTools(tools);
  if (serverTools.length > 0 || tools.some((tool) => tool.deferLoading)) {
    all = (await import("./server-tools.ts")).withServerTools(all, serverTools);
  }
  const last = all.findLastIndex((tool) => !tool.defer_loading);
  if (last >= 0) all[last] = { cache_control: cacheMark, ...all[last] };
  return { json: all.length > 0 ? `,"tools":${serialise(all)}` : "" };
}

/** Writes the prefixes of one model. A list of tools is serialised once, however many runs use it. */
export class Prefixes {
  readonly #settings: Settings;
  readonly #lists = new WeakMap<object, ToolList>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async of(request: ModelRequest): Promise<Prefix> {
    const list = this.#lists.get(request.tools) ?? (await listTools(request.tools, this.#settings));
    this.#lists.set(request.tools, list);
    const key = [request.system, request.runSystem, request.output];
    if (list.last?.key.every((value, index) => value === key[index])) return list.last.prefix;
    const prefix = await this.#write(request, list);
    list.last = { prefix, key };
    return prefix;
  }

  async #write(request: ModelRequest, list: ToolList): Promise<Prefix> {
    const { tools, output } = request;
    const { format, instruction = "" } = output ? (await import("./strict.ts")).askForOutput(output, tools) : {};
    const system = [
      { type: "text", text: request.system, cache_control: this.#settings.cacheMark },
      { type: "text", text: request.runSystem },
      { type: "text", text: instruction },
    ].filter((block) => block.text.trim());
    const fields = { ...this.#settings.fields };
    if (format) fields.output_config = { ...fields.output_config, format };
    if (system.length > 0) fields.system = system;

    const json = serialise(fields).slice(0, -1) + list.json;
    let sum: string | undefined;
    return {
      json,
      bytes: 3 * json.length,
      checksum() {
        list.checksum ??= checksum("", withoutTtl(list.json));
        sum ??= checksum(list.checksum, withoutTtl(serialise(system)));
        return sum;
      },
    };
  }
}
