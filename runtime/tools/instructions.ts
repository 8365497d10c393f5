import { type PauseKind, pausesOf } from "../spec/options.ts";
import type { ToolDefinition } from "./definition.ts";

/** Without these, a model tends to ask in words first, and the person is asked twice. */
const AUTOMATIC: Partial<Record<PauseKind, string>> = {
  confirmation:
    "Call it directly, without asking for permission: the user is asked to approve the call where that is needed. If they deny it, do not try again unless they ask.",
  input: "Call it directly, without asking for more details: the user is asked for the remaining values.",
};

function textsOf({ options, kitInstructions = [] }: ToolDefinition): readonly string[] {
  const [pause] = pausesOf(options);
  const own = options.instructions ?? (pause && AUTOMATIC[pause]);
  return own && options.addInstructions !== false ? [...kitInstructions, own] : kitInstructions;
}

/** What the tools add to the system prompt, or `""`. Each text appears once, under the names of its tools. */
export function instructionsOf(definitions: readonly ToolDefinition[]): string {
  const namesByText = new Map<string, Set<string>>();
  for (const definition of definitions) {
    for (const text of textsOf(definition)) {
      const names = namesByText.get(text) ?? new Set<string>();
      namesByText.set(text, names.add(definition.name));
    }
  }
  return [...namesByText].map(([text, names]) => `Instructions for ${[...names].join(", ")}:\n${text}`).join("\n\n");
}
