import type { ModelTool } from "../model/port.ts";
import type { BoundTool } from "../toolbox/bound-tool.ts";
import { instructionsOf } from "../tools/instructions.ts";
import { withInnerTools } from "./as-tool.ts";

/** The tools of one run, which later changes to the Agent or the Task do not touch. */
export interface Toolbox {
  tools: readonly BoundTool[];
  byName: ReadonlyMap<string, BoundTool>;
  definitions: readonly ModelTool[];
  instructions: string;
  /** Every tool that gets the run's `deps`, through `asTool` too. */
  reached: readonly BoundTool[];
}

/** Runs with the same tools share a toolbox, and so all the work that a model does on its definitions. */
const shared = new WeakMap<object, Toolbox>();

function pack(all: readonly BoundTool[]): Toolbox {
  const byName = new Map(all.map((tool) => [tool.name, tool]));
  const tools = [...byName.values()];
  const definitions = tools.map(({ name, description, inputSchema, options }) => ({
    name,
    description,
    inputSchema,
    strict: !!options.strict,
    deferLoading: !!options.deferLoading,
  }));
  return { tools, byName, definitions, instructions: instructionsOf(tools), reached: withInnerTools(tools) };
}

export function toolboxOf(agentTools: readonly BoundTool[], taskTools: readonly BoundTool[]): Toolbox {
  if (taskTools.length > 0) return pack([...agentTools, ...taskTools]);
  const toolbox = shared.get(agentTools) ?? pack(agentTools);
  shared.set(agentTools, toolbox);
  return toolbox;
}
