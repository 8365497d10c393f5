/** What opens a section: a google or numpy heading, or a sphinx field. The names are those that Napoleon and Sphinx read. */
import type { DocFormat } from "../../runtime/spec/options.ts";
import { closerOf, matchAt } from "./brackets.ts";
import { type DocName, namesAt } from "./names.ts";
import type { Piece } from "./pieces.ts";

type Topic = "description" | "parameters" | "returns" | "yields" | "example" | "unused";

export interface Heading {
  style: Exclude<DocFormat, "auto">;
  topic: Topic;
  /** Text that follows in the same line. */
  rest?: Piece;
  /** For a tag or a field, which is one parameter's whole entry. */
  names?: DocName[];
}

const TOPICS: readonly (readonly [RegExp, Topic])[] = [
  [/^((keyword|other|optional|required) ?)?(args?|arguments?|params?|parameters?)$|^kwargs$/i, "parameters"],
  [/^(returns?|return values?)$/i, "returns"],
  [/^yields?$/i, "yields"],
  [/^(raises?|throws?|errors?|exceptions?|warns?|receives?|attributes|methods|references|see ?also|todo)$/i, "unused"],
  [/^(examples?|usage|notes?|warnings?|attention|caution|danger|hint|important|tip)$/i, "unused"],
];

const topicOf = (title: string): Topic | undefined => TOPICS.find(([names]) => names.test(title))?.[1];

/** What follows `column` in a piece, if anything. */
export function after(piece: Piece, column: number): Piece | undefined {
  const text = piece.text.slice(column).trimStart();
  return text ? { ...piece, text, start: piece.start + piece.text.length - text.length, inline: true } : undefined;
}

const isUnderline = (piece: Piece | undefined): boolean => /^(-{3,}|={3,})$/.test(piece?.text ?? "");

/** `Args:`, also as people who write Markdown have it: `**Args:**` or `## Arguments`. */
export function googleHeading(piece: Piece): Heading | undefined {
  const match =
    /^(?:\*\*)?([a-z][a-z ]{1,24}?) ?(?:\*\*)?[:：]:?(?:\*\*)?(?=\s|$)/i.exec(piece.text) ??
    /^#{1,6} ([a-z ]{2,25}):?$/i.exec(piece.text);
  const topic = match && topicOf(match[1] as string);
  return topic ? { style: "google", topic, rest: after(piece, match[0].length) } : undefined;
}

/** A title over dashes. One that is not known counts only `insideSection`, as prose can have Markdown headings. */
export function numpyHeading(piece: Piece, next: Piece | undefined, insideSection: boolean): Heading | undefined {
  if (!isUnderline(next)) return undefined;
  const topic = topicOf(piece.text.replace(/:$/, "")) ?? (insideSection ? "unused" : undefined);
  return topic && { style: "numpy", topic };
}

/** Either colon of a role, such as :class:`Pet`. */
const IN_ROLE = /:(?:\w+:)?`/y;
const UNUSED_FIELD = /^((r|y|var|kw)?type|[ic]?var|meta|except|author|version|since|deprecated)$/i;

/** `:param list of string tags: Labels.` The names are the last words before the colon, and a type can hold colons. */
function parameterField(piece: Piece, from: number): Heading | undefined {
  const { text, start } = piece;
  let word = from;
  let previous = "";
  for (let index = from; index < text.length; ) {
    const character = text.charAt(index);
    if (character === ":" && !matchAt(IN_ROLE, text, index)) {
      const names = namesAt(text, word, start)?.names ?? [];
      return { style: "sphinx", topic: "parameters", names, rest: after(piece, index + 1) };
    }
    const isSpace = /\s/.test(character);
    if (!isSpace && /\s/.test(text.charAt(index - 1)) && previous !== "," && character !== "(") word = index;
    if (!isSpace) previous = character;
    index = "([{".includes(character) ? closerOf(text, index) : index + 1;
    if (index < 0) break;
  }
  // The closing colon is often forgotten.
  const found = namesAt(text, from, start);
  return found && { style: "sphinx", topic: "parameters", names: found.names, rest: after(piece, found.end) };
}

export function sphinxField(piece: Piece): Heading | undefined {
  const parameter = /^:(?:param|parameter|arg|argument|key|keyword|kwarg)\s+/i.exec(piece.text);
  if (parameter) return parameterField(piece, parameter[0].length);
  // A role such as :class:`Pet` is prose.
  const field = /^:([a-z]+)(?: [^:]*)?:(?!`|\w+:`)/i.exec(piece.text);
  if (!field) return undefined;
  const topic = topicOf(field[1] as string);
  if (!topic && !UNUSED_FIELD.test(field[1] as string)) return undefined;
  return {
    style: topic === "parameters" ? "google" : "sphinx",
    topic: topic ?? "unused",
    rest: after(piece, field[0].length),
  };
}
