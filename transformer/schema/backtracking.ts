/** Finds regular expressions that can take exponential time. The model's text meets them, so one could hang a process. */
import { createRequire } from "node:module";
import type * as Refa from "refa";

/** Few projects have a pattern with a repeated group, so the libraries load when the first is met. */
const load = createRequire(import.meta.url);

/** A group that repeats at most this often costs a small power of the text's length. */
const MAX_HARMLESS_REPEATS = 5;

type Alternatives = readonly Refa.NoParent<Refa.Concatenation>[];

/** scslre finds repeats that can trade characters with each other, as in `(a+)+` and `(\d+\d+,)+`. */
function hasNestedRepeats(source: string): boolean {
  const { analyse }: typeof import("scslre") = load("scslre");
  return analyse({ source, flags: "u" }, { reportTypes: { Move: false } }).reports.some((each) => each.exponential);
}

/** It does not look at choices, so refa compares the texts that they match, as in `(\w|\d)+` and `(a|b|ab)+`. */
function hasOverlappingChoices(source: string): boolean {
  const { JS, NFA, isDisjointWith, visitAst }: typeof Refa = load("refa");
  const parser = JS.Parser.fromLiteral({ source, flags: "u" });
  const { expression, maxCharacter } = parser.parse({ backreferences: "disable", simplify: false });
  const textsOf = (alternatives: Alternatives): Refa.NFA => {
    const texts = NFA.fromRegex(alternatives, { maxCharacter }, { assertions: "disable" });
    texts.withoutEmptyWord();
    return texts;
  };
  const overlap = (alternatives: Alternatives): boolean => {
    const earlier = NFA.empty({ maxCharacter });
    return alternatives.some((alternative) => {
      const texts = textsOf([alternative]);
      if (!isDisjointWith(earlier, texts)) return true;
      earlier.union(texts);
      return false;
    });
  };
  const isOneAndSeveral = (alternatives: Alternatives): boolean => {
    const several = textsOf(alternatives);
    several.quantify(2, Infinity);
    return !isDisjointWith(textsOf(alternatives), several);
  };

  let found = false;
  let repeatsAround = 0;
  const isRepeat = ({ max }: Refa.Quantifier): boolean => max > MAX_HARMLESS_REPEATS;
  const checkChoice = ({ alternatives }: Refa.Alternation | Refa.Quantifier): void => {
    found ||= repeatsAround > 0 && alternatives.length > 1 && overlap(alternatives);
  };
  visitAst(expression, {
    onAlternationEnter: checkChoice,
    onQuantifierEnter(node) {
      if (isRepeat(node)) repeatsAround++;
      checkChoice(node);
      found ||= isRepeat(node) && isOneAndSeveral(node.alternatives);
    },
    onQuantifierLeave(node) {
      if (isRepeat(node)) repeatsAround--;
    },
  });
  return found;
}

/** A pattern whose automaton is past refa's limit, such as `(\w{1,9999}x)+`, is judged by scslre alone. */
function judge(pattern: string): boolean {
  try {
    return hasNestedRepeats(pattern) || hasOverlappingChoices(pattern);
  } catch (error) {
    if (error instanceof (load("refa") as typeof Refa).TooManyNodesError) return false;
    throw error;
  }
}

const verdicts = new Map<string, boolean>();

/** Whether a repeated group of `pattern` can match one text in two ways. `pattern` is valid with the `u` flag. */
export function isExponential(pattern: string): boolean {
  if (!/\)[*+{]/.test(pattern)) return false;
  if (!verdicts.has(pattern)) verdicts.set(pattern, judge(pattern));
  return verdicts.get(pattern) as boolean;
}
