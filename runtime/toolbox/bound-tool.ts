/** A checked definition, ready to be offered to a model and called. */
import { prepareCall } from "../call/prepare.ts";
import { ToolwrightError } from "../errors/classes.ts";
import { modelSchema } from "../spec/model-view.ts";
import { type PauseKind, pausesOf } from "../spec/options.ts";
import type { JsonSchema } from "../spec/spec.ts";
import { checkDefinition } from "../tools/check-definition.ts";
import { DEFINITION, type ToolDefinition } from "../tools/definition.ts";
import type { ToolOptions } from "../tools/tool-options.ts";
import type { CallOptions, Tool } from "../tools/types.ts";
import { inputSchemaOf } from "./own-schema.ts";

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
    this.#input ??= inputSchemaOf(this);
    return this.#input;
  }

  async call(args?: unknown, { deps, signal, answer }: CallOptions = {}): Promise<Result> {
    requireDeps([this], deps);
    const id = crypto.randomUUID();
    const prepared = await prepareCall(this, args, { runId: id, callId: id, deps, signal, answer });
    if (prepared.status === "paused") {
      const example = { confirmation: "approve: true", input: "input: {...}", external: "result" }[prepared.kind];
      throw new ToolwrightError(
        "needs-answer",
        `"${this.name}" pauses, so it did not run. Call it with { answer: { ${example} } }.`,
      );
    }
    const outcome = prepared.status === "ready" ? await prepared.run() : prepared;
    if (outcome.status === "failed") throw outcome.error;
    return outcome.result as Result;
  }
}

/** Throws if one of `tools` declares `deps` and there are none. */
export function requireDeps(tools: readonly BoundTool[], deps: unknown): void {
  const needy = deps === undefined && tools.find((tool) => tool[DEFINITION].spec?.deps);
  if (needy) {
    throw new ToolwrightError(
      "missing-deps",
      `"${needy.name}" needs deps, and got none. Pass { deps } in the options.`,
    );
  }
}
