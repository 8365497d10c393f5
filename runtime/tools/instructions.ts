import type { PauseKind } from "../spec/options.ts";
import type { BoundTool } from "../toolbox/bound-tool.ts";
import { DEFINITION } from "./definition.ts";

/** Without these, a model tends to ask in words first, and the person is asked twice. */
const AUTOMATIC: Partial<Record<PauseKind, string>> = {
  confirmation:
    "Call it directly, without asking for permission: the user is asked to approve the call where that is needed. If they deny it, do not try again unless they ask.",
  input: "Call it directly, without asking for more details: the user is asked for the remaining values.",
};

/** What `tools` add to the system prompt, or `""`. Each text appears once, under the names of the tools that it is for. */
export function instructionsOf(tools: readonly BoundTool[]): string {
  const namesByText = new Map<string, Set<string>>();
  for (const tool of tools) {
    const { instructions = tool.pause && AUTOMATIC[tool.pause], addInstructions = true } = tool.options;
    for (const text of [...(tool[DEFINITION].kitInstructions ?? []), addInstructions && instructions]) {
      if (text) namesByText.set(text, (namesByText.get(text) ?? new Set<string>()).add(tool.name));
    }
  }
  return [...namesByText].map(([text, names]) => `Instructions for ${[...names].join(", ")}:\n${text}`).join("\n\n");
}
