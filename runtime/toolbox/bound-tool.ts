/** A checked definition, ready to be offered to a model and called. */
import { dispatch } from "../call/dispatch.ts";
import { requireDeps } from "../call/host-options.ts";
import { childNeedsAnswer, needsAnswer } from "../errors/calls.ts";
import { NO_USAGE } from "../model/usage.ts";
import { MAX_CHARS } from "../results/json.ts";
import { mapSchema } from "../spec/map-schema.ts";
import { modelSchema } from "../spec/model-view.ts";
import { type PauseKind, pausesOf } from "../spec/options.ts";
import type { JsonSchema, ToolSpec } from "../spec/spec.ts";
import { checkDefinition } from "../tools/check-definition.ts";
import { DEFINITION, type ToolDefinition } from "../tools/definition.ts";
import type { CallOptions, Tool } from "../tools/tool.ts";
import type { ToolOptions } from "../tools/tool-options.ts";
import { inputSchemaOf } from "./own-schema.ts";

const ANSWER_EXAMPLES = { confirmation: "approve: true", input: "input: {...}", external: "result" };

/** The caller gets the value itself, so a stream is read further than any model could take. */
const NO_MODEL = { maxResultChars: MAX_CHARS };

export class BoundTool<Result = unknown> implements Tool<Result> {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonSchema;
  readonly options: Readonly<ToolOptions>;
  /** Private, so that logging a tool does not print its instance. */
  readonly #definition: ToolDefinition;
  #input: Tool["input"] | undefined;

  constructor(definition: ToolDefinition) {
    checkDefinition(definition);
    const { schema, options } = definition;
    this.name = definition.name;
    this.description = definition.description;
    this.inputSchema = modelSchema(schema, options);
    this.options = Object.freeze(options);
    this.#definition = definition;
  }

  get [DEFINITION](): ToolDefinition {
    return this.#definition;
  }

  /** The pause that a call may need. */
  get pause(): PauseKind | undefined {
    return pausesOf(this.options)[0];
  }

  get input(): Tool["input"] {
    this.#input ??= inputSchemaOf(this.#definition, this.inputSchema);
    return this.#input;
  }

  get outputSchema(): JsonSchema | undefined {
    const schema = this.#definition.spec?.returns?.schema;
    // Of a union, a result keeps what any member shows, which no one closed member would accept.
    if (!schema || !JSON.stringify(schema).includes('"anyOf"')) return schema;
    return mapSchema(schema, (each) => each.additionalProperties === false && delete each.additionalProperties);
  }

  /** The whole inputs of the doc comment, unless the model sees another schema than they were checked against. */
  get examples(): ToolSpec["examples"] {
    return this.pause === "input" ? undefined : this.#definition.spec?.examples;
  }

  async call(input?: unknown, { deps, signal, answer }: CallOptions = {}): Promise<Result> {
    const { name } = this;
    requireDeps([this.#definition], deps);
    const id = crypto.randomUUID();
    const settings = { runId: id, step: 0, usage: NO_USAGE, deps, signal, host: NO_MODEL };
    const ended = await dispatch(this.#definition, { id, callId: id, tool: name, input, answer }, settings);
    if (ended.status === "paused") throw needsAnswer(name, ANSWER_EXAMPLES[ended.pause.kind]);
    if (ended.status === "suspended") throw childNeedsAnswer(name, ended.waiting[0]?.tool ?? "");
    if (ended.status === "failed") throw ended.error;
    return ended.result as Result;
  }
}
