/** The tools of a program, and what the model is told of them: at once, or when it looks them up. */
import { isEnabled } from "../../call/check.ts";
import type { RunInfo } from "../../policies/policy.ts";
import type { ToolDefinition } from "../../tools/definition.ts";
import { instructionsOf } from "../../tools/instructions.ts";
import { declarationsOf } from "./declarations.ts";
import type { Limits } from "./limits.ts";

/** How many tools a search by words declares. Further matches are only named. */
const MAX_FOUND = 5;

const HOW_TO_LOOK_UP =
  'Before you call one that is not declared, run `return await findTools("names or keywords")` to read its declaration.';

function describe(definitions: readonly ToolDefinition[], maxChars?: number): string {
  return [declarationsOf(definitions, maxChars), instructionsOf(definitions)].filter(Boolean).join("\n\n");
}

function namesOf(definitions: readonly ToolDefinition[], maxChars: number): string {
  let chars = 0;
  const names: string[] = [];
  for (const { name } of definitions) {
    chars += name.length + 2;
    if (chars <= maxChars) names.push(name);
  }
  const more = definitions.length - names.length;
  return [...names, ...(more > 0 ? [`and ${more} more`] : [])].join(", ");
}

/** The words of a name or a sentence, without a plural's "s". */
function wordsOf(text: string): Set<string> {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return new Set(spaced.match(/[\p{L}\p{N}]+/gu)?.map((word) => word.replace(/(?<=..)s$/, "")));
}

/** Those that have a word of `query`, the best first. A rare word counts for more, and so does one in a name. */
function search(definitions: readonly ToolDefinition[], query: string): ToolDefinition[] {
  const entries = definitions.map((definition) => {
    return { definition, name: wordsOf(definition.name), text: wordsOf(definition.description), score: 0 };
  });
  for (const word of wordsOf(query)) {
    const holders = entries.filter(({ name, text }) => name.has(word) || text.has(word));
    const weight = Math.log(1 + entries.length / holders.length);
    for (const entry of holders) entry.score += entry.name.has(word) ? weight * (2 + 1 / entry.name.size) : weight;
  }
  const matches = entries.filter(({ score }) => score > 0).sort((one, other) => other.score - one.score);
  return matches.map(({ definition }) => definition);
}

export class Catalog {
  /** The tools with no `enabled`. The description is one for all runs, so it names only these. */
  readonly alwaysOffered: readonly ToolDefinition[];
  readonly #byName: ReadonlyMap<string, ToolDefinition>;
  readonly #maxChars: number;
  /** One tool is declared however large it is, but the program must still be able to return the text. */
  readonly #maxFoundChars: number;

  constructor(definitions: readonly ToolDefinition[], { declarationChars, outputChars }: Limits) {
    this.#byName = new Map(definitions.map((definition) => [definition.name, definition]));
    this.alwaysOffered = definitions.filter(({ options }) => !options.enabled);
    this.#maxChars = declarationChars;
    this.#maxFoundChars = outputChars * 0.9;
  }

  /** A hidden tool is found too. Its call is refused by the dispatch, which asks `enabled` again. */
  find(name: string): ToolDefinition | undefined {
    return this.#byName.get(name);
  }

  /** For the description of `run_code`. */
  overview(): string {
    const offered = this.alwaysOffered;
    const eager = offered.filter(({ options }) => !options.deferLoading);
    const declared = this.#fitting(eager).length === eager.length ? eager : [];
    const named = declared === eager ? offered.filter(({ options }) => options.deferLoading) : offered;
    const hints: string[] = [];
    if (named.length > 0) hints.push(`Tools to look up: ${namesOf(named, this.#maxChars)}.`);
    if (offered.length < this.#byName.size) hints.push("This user may have more tools, which `findTools()` lists.");
    if (hints.length > 0) hints.push(HOW_TO_LOOK_UP);
    return [declared.length > 0 && describe(declared), hints.join("\n")].filter(Boolean).join("\n\n");
  }

  /** What `findTools(query)` gives in this run. */
  async lookUp(query: string, run: RunInfo): Promise<string> {
    const all = [...this.#byName.values()];
    // An `enabled` that throws hides its tool, as it refuses its calls.
    const verdicts = await Promise.all(all.map((definition) => isEnabled(definition, run).catch(() => false)));
    const enabled = all.filter((_, index) => verdicts[index]);
    const terms = new Set(query.replaceAll("tools.", "").match(/[^\s,]+/g));
    const named = enabled.filter(({ name }) => terms.has(name));
    const isByName = named.length === terms.size;
    const matches = isByName ? named : [...new Set([...named, ...search(enabled, query.slice(0, 1000))])];
    if (matches.length === 0) {
      return `${terms.size > 0 ? "Nothing matches. " : ""}The tools are: ${namesOf(enabled, this.#maxChars)}.`;
    }
    const wanted = isByName ? matches : matches.slice(0, Math.max(MAX_FOUND, named.length));
    const found = matches.slice(0, Math.max(1, this.#fitting(wanted).length));
    const others = matches.slice(found.length);
    const text = describe(found, this.#maxFoundChars);
    return others.length > 0 ? `${text}\n\nOther matches: ${namesOf(others, 1000)}.` : text;
  }

  /** The first of `definitions` that fit. It doubles, so a whole SDK is never printed only to be found too long. */
  #fitting(definitions: readonly ToolDefinition[]): readonly ToolDefinition[] {
    let fitting: readonly ToolDefinition[] = [];
    while (fitting.length < definitions.length) {
      const more = definitions.slice(0, fitting.length * 2 + 1);
      if (describe(more).length > this.#maxChars) break;
      fitting = more;
    }
    return fitting;
  }
}
