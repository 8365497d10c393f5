/** Asks the person at the terminal to answer a paused call. */
import { plain } from "../../base/plain-text.ts";
import { createDecoder } from "../../decode/index.ts";
import type { PendingCall } from "../../loop/state.ts";
import type { JsonSchema } from "../../spec/spec.ts";
import type { Answer } from "../../tools/types.ts";
import type { Ask } from "./keyboard.ts";
import { type Screen, visibleJson } from "./screen.ts";

/** Compared by identity: it means that the tool's later calls are approved too. */
export const ALWAYS: Answer = { approve: true };

const NO_ANSWER = { deny: "The user gave no answer." };

async function confirm(ask: Ask): Promise<Answer> {
  const reply = (await ask("  Approve? [y/N, always, or a reason to deny] "))?.trim();
  if (reply === undefined) return NO_ANSWER;
  if (/^y(es)?$/i.test(reply)) return { approve: true };
  if (/^a(lways)?$/i.test(reply)) return ALWAYS;
  return { deny: /^(no?)?$/i.test(reply) ? "The user said no." : reply };
}

function promptFor(name: string, field: JsonSchema, isRequired: boolean): string {
  const notes = [
    field.description,
    field.enum?.join(" | ") ?? (field.type === "boolean" ? "y/n" : field.type !== "string" && field.type),
    !isRequired && "optional",
  ].filter(Boolean);
  return plain(`  ${name}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}: `);
}

async function fill(fields: JsonSchema, ask: Ask, screen: Screen): Promise<Answer> {
  const input: [string, unknown][] = [];
  for (const [name, field] of Object.entries(fields.properties ?? {})) {
    const isRequired = !!fields.required?.includes(name);
    const decode = createDecoder({ schema: { ...fields, properties: { [name]: field }, required: [name] } }, "all");
    for (;;) {
      const typed = (await ask(promptFor(name, field, isRequired)))?.trim();
      if (typed === undefined) return NO_ANSWER;
      if (!typed && !isRequired) break;
      if (!typed) continue;
      const isYesOrNo = field.type === "boolean" && /^(y|yes|n|no)$/i.test(typed);
      const decoded = decode({ [name]: isYesOrNo ? /^y/i.test(typed) : typed });
      if (decoded.ok) {
        input.push(...Object.entries(decoded.value as object));
        break;
      }
      screen.line(screen.style("red", `  ${plain(decoded.message)}`));
    }
  }
  return { input: Object.fromEntries(input) };
}

export function question(call: PendingCall, ask: Ask, screen: Screen): Promise<Answer> {
  const { kind, tool, args, fields = {}, changed } = call;
  const need = `${changed ? "has changed, and " : ""}needs your ${kind === "input" ? "input" : "approval"}`;
  screen.line(screen.style("yellow", `? ${tool} ${need}`));
  // Never shortened: what is left out could be what matters.
  for (const [name, value] of Object.entries(args))
    screen.line(`    ${visibleJson(name).slice(1, -1)}: ${visibleJson(value)}`);
  return kind === "input" ? fill(fields, ask, screen) : confirm(ask);
}
