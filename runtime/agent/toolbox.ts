/** The tools of one run, which later changes to the Agent or the Task do not touch. */
import { isEnabled } from "../call/check.ts";
import { callbackFailed } from "../errors/runs.ts";
import type { ModelTool } from "../model/port.ts";
import type { RunInfo } from "../policies/policy.ts";
import type { BoundTool } from "../toolbox/bound-tool.ts";
import { DEFINITION, type ToolDefinition } from "../tools/definition.ts";
import { instructionsOf } from "../tools/instructions.ts";

/** A server's users fall into a few groups that see the same tools. */
const MAX_OFFERS = 32;

/** What the model is told of the tools that are enabled. */
export interface Offer {
  tools: readonly ModelTool[];
  definitions: readonly ToolDefinition[];
  instructions: string;
}

function offerOf(tools: readonly BoundTool[]): Offer {
  const definitions = tools.map((tool) => tool[DEFINITION]);
  const described = tools.map(({ name, description, inputSchema, options, examples }) => ({
    name,
    description,
    inputSchema,
    strict: !!options.strict,
    deferLoading: !!options.deferLoading,
    ...(examples && { examples }),
  }));
  return { tools: described, definitions, instructions: instructionsOf(definitions) };
}

/** Runs with the same tools share a toolbox and its offers, and so all the work that a model does on them. */
export class Toolbox {
  static readonly #shared = new WeakMap<object, Toolbox>();
  readonly #byName: ReadonlyMap<string, BoundTool>;
  readonly #conditional: readonly BoundTool[];
  /** By the names of the hidden tools. */
  readonly #offers = new Map<string, Offer>();

  private constructor(tools: readonly BoundTool[]) {
    this.#byName = new Map(tools.map((tool) => [tool.name, tool]));
    this.#conditional = [...this.#byName.values()].filter((tool) => tool.options.enabled);
  }

  static of(agentTools: readonly BoundTool[], runTools: readonly BoundTool[]): Toolbox {
    if (runTools.length > 0) return new Toolbox([...agentTools, ...runTools]);
    const toolbox = Toolbox.#shared.get(agentTools) ?? new Toolbox(agentTools);
    Toolbox.#shared.set(agentTools, toolbox);
    return toolbox;
  }

  /** A hidden tool is found too. Its call is refused by the dispatch, which asks `enabled` again. */
  find(name: string): ToolDefinition | undefined {
    return this.#byName.get(name)?.[DEFINITION];
  }

  async offerFor(run: RunInfo): Promise<Offer> {
    const verdicts = await Promise.all(
      this.#conditional.map((tool) =>
        isEnabled(tool[DEFINITION], run).catch((cause) => {
          // The run ends by itself after an abort.
          if (!run.signal?.aborted) throw callbackFailed(`"enabled" of "${tool.name}"`, cause);
        }),
      ),
    );
    const hidden = new Set(this.#conditional.filter((_, index) => !verdicts[index]));
    const key = [...hidden].map((tool) => tool.name).join();
    const offer = this.#offers.get(key) ?? offerOf([...this.#byName.values()].filter((tool) => !hidden.has(tool)));
    if (this.#offers.size < MAX_OFFERS) this.#offers.set(key, offer);
    return offer;
  }
}
