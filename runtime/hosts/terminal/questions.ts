/** Asks the person at the terminal to answer a paused call. */
import type { PendingCall } from "../../agent/run.ts";
import { createDecoder } from "../../decode/index.ts";
import type { JsonSchema } from "../../spec/spec.ts";
import type { Answer } from "../../tools/types.ts";
import { exact, plain, type Screen } from "./screen.ts";

/** Gives one typed line, or nothing once the input has ended. */
export type Ask = (prompt: string) => Promise<string | undefined>;

const NO_ANSWER = { deny: "The user gave no answer." };

async function confirm(ask: Ask): Promise<Answer> {
  const reply = (await ask("  Approve? [y/N, or a reason to deny] "))?.trim();
  if (reply === undefined) return NO_ANSWER;
  if (/^y(es)?$/i.test(reply)) return { approve: true };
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

export function question({ kind, tool, args, fields = {} }: PendingCall, ask: Ask, screen: Screen): Promise<Answer> {
  screen.line(screen.style("yellow", `? ${tool} needs your ${kind === "input" ? "input" : "approval"}`));
  // Never shortened: what is left out could be what matters.
  for (const [name, value] of Object.entries(args)) screen.line(`    ${exact(name).slice(1, -1)}: ${exact(value)}`);
  return kind === "input" ? fill(fields, ask, screen) : confirm(ask);
}
