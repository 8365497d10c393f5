/** Tools whose calls have child calls, such as a sub-agent or a program. Children take the same step, and may pause. */
import type { Usage } from "../model/port.ts";
import type { Waiting } from "../policies/policy.ts";
import type { Json } from "../spec/spec.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import type { ToolArguments } from "../tools/types.ts";
import type { Answers, StepSettings } from "./step.ts";

/** On the function of such a tool, which is then never called itself: its `Nesting`. */
export const NESTING = Symbol.for("toolwright.nesting");

/** What a call with children is given. Children have ids of their own choice, which are put after the parent's. */
export interface ParentCall {
  callId: string;
  /** For the children's steps. Its events reach the parent's run. */
  settings: StepSettings;
  /** What the call gave when it last stopped, if it has. */
  saved: Json | undefined;
  /** By the ids of the waiting children. Those with no answer stay waiting. */
  answers: Answers;
  /** Counts tokens in the parent's run. */
  addUsage(usage: Usage): void;
  /** Gives text to the user, past every model. */
  show(text: string): void;
}

export interface Nesting {
  /** The tools that children may call. */
  childTools(): readonly ToolDefinition[];
  /** Rejects as a tool does. It goes on from each `saved` at most once, so its children need no claims of their own. */
  run(args: ToolArguments, parent: ParentCall): Promise<{ result: unknown } | { waiting: Waiting[]; saved: Json }>;
}

export const nestingOf = ({ target }: ToolDefinition): Nesting | undefined => Reflect.get(target, NESTING);

/** The tool that `names` lead to, from the children of `parent` down. */
export function toolBelow(parent: ToolDefinition | undefined, names: readonly string[]): ToolDefinition | undefined {
  let definition = parent;
  for (const name of names) {
    const children = definition && nestingOf(definition)?.childTools();
    definition = children?.find((child) => child.name === name);
  }
  return definition;
}

/** `definitions`, and the tools of their children at any depth. */
export function withChildTools(definitions: readonly ToolDefinition[]): ToolDefinition[] {
  // The set grows while it is walked, and ends the walk if an agent is its own tool.
  const all = new Set(definitions);
  for (const definition of all) {
    for (const child of nestingOf(definition)?.childTools() ?? []) all.add(child);
  }
  return [...all];
}
