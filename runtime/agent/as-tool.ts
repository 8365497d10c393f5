/** An Agent as the tool of another. */
import { ToolwrightError } from "../errors/classes.ts";
import type { Usage } from "../model/port.ts";
import type { BoundTool } from "../toolbox/bound-tool.ts";
import { makeTool } from "../toolbox/define-tool.ts";
import { DEFINITION } from "../tools/definition.ts";
import type { ToolOptions } from "../tools/tool-options.ts";
import type { Tool, ToolContext } from "../tools/types.ts";
import type { Session } from "./session.ts";

/** The options of `agent.asTool(...)`: those of any tool. `name` defaults to the Agent's. */
export type AsToolOptions = ToolOptions & { description: string };

/** What the inner run hands to the outer one, past the outer model. */
export interface Report {
  usage: Usage;
  shown: string[];
}

/** A report travels as a progress value under this key, which no encoder reads. */
const REPORT = Symbol.for("toolwright.report");

export const reportIn = (progress: unknown): Report | undefined => Object(progress)[REPORT];

/** On the function of an Agent's tool: the tools that its `deps` go on to. */
const INNER = Symbol.for("toolwright.inner");

/** `tools`, and those of the Agents among them. */
export const withInnerTools = (tools: readonly BoundTool[]): BoundTool[] =>
  tools.flatMap((tool) => [tool, ...(Reflect.get(tool[DEFINITION].target, INNER) ?? [])]);

function refusePauses(tools: readonly BoundTool[]): void {
  const pausing = tools.find((tool) => tool.pause);
  if (!pausing) return;
  const message = `An agent cannot be a tool while its tool "${pausing.name}" can pause. Give that tool to the outer agent.`;
  throw new ToolwrightError("pausing-agent", message);
}

export function agentAsTool(
  { name, description, ...options }: AsToolOptions,
  tools: readonly BoundTool[],
  open: (task: string, context: ToolContext) => Promise<Session>,
  finish: (session: Session) => Promise<unknown>,
): Tool<string> {
  if (!name) throw new ToolwrightError("invalid-option", 'asTool() needs a "name", as the Agent has none.');
  refusePauses(tools);
  const task = {
    type: "string",
    description: "What to do, with all the context that it needs.",
    pattern: "\\S",
  } as const;
  const made = makeTool<string>({
    name,
    description,
    schema: { type: "object", properties: { task }, required: ["task"], additionalProperties: false },
    options: { timeout: Number.POSITIVE_INFINITY, ...options },
    // The inner tools get `deps`, so a cached answer needs a scope.
    takesContext: true,
    async *run(args, context) {
      const session = await open(args.task, context);
      refusePauses(session.toolbox.tools);
      try {
        await finish(session);
      } finally {
        yield { [REPORT]: { usage: session.state.usage, shown: session.state.shown } };
      }
      return session.answer;
    },
  });
  Reflect.set(made[DEFINITION].target, INNER, withInnerTools(tools));
  return made;
}
