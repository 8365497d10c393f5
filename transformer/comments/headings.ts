/** What opens a section: a google or numpy heading, or a sphinx field. The names are those that Sphinx reads. */
import type { DocFormat } from "../../runtime/spec/options.ts";
import { scanBrackets, skip } from "./brackets.ts";
import type { Item } from "./items.ts";
import { after, type Line } from "./lines.ts";
import { type DocName, namesAt } from "./names.ts";
import { NOTE_WORDS } from "./tag-names.ts";

/** `parameters` is a list of entries, and `parameter` is one tag or field. `metadata` and `unused` are left out. */
type Topic = "description" | "parameters" | "parameter" | "returns" | "yields" | "metadata" | "unused";

export interface Heading {
  style: Exclude<DocFormat, "auto"> | "markdown";
  topic: Topic;
  /** The text that the heading's own line adds to the section. */
  rest?: Line;
  /** What a `parameter` section describes. */
  names?: DocName[];
}

const NOTE = NOTE_WORDS.join("|");

const TOPICS: readonly (readonly [RegExp, Topic])[] = [
  [/^((keyword|other|optional|required) ?)?(args?|arguments?|params?|parameters?)$|^kwargs$/i, "parameters"],
  [/^(returns?|return values?)$/i, "returns"],
  [/^yields?$/i, "yields"],
  [new RegExp(`^(${NOTE}|remark)s?$|^deprecated$`, "i"), "description"],
  [/^(raises?|throws?|errors?|exceptions?|warns?|receives?|attributes|methods)$/i, "unused"],
  [/^(examples?|usage|references|see ?also|todo)$/i, "unused"],
];

const topicOf = (title: string): Topic | undefined => TOPICS.find(([names]) => names.test(title))?.[1];

/** A note's title as the model reads it, with the `text` that follows it. */
export function labelled(title: string, text = ""): string {
  return `${title.charAt(0).toUpperCase()}${title.slice(1)}: ${text}`.trimEnd();
}

/** Bold must be closed, as `**kwargs:` is an entry. */
const GOOGLE = /^(?:> )?(\*\*)?(?<title>[a-z][a-z ]{1,24}?) ?(?:\1[:：]:?|[:：]\1)(?=\s|$)/i;
const MARKDOWN = /^#{1,6} (?<title>[a-z ]{2,25}):?$/i;
const QUALIFIED_EXAMPLE = /^(?<title>Examples?) \(.*:$/;

/** `Args:`, also as people who write Markdown have it: `**Args:**` or `## Arguments`. */
export function googleHeading(line: Line): Heading | undefined {
  const match = GOOGLE.exec(line.text) ?? MARKDOWN.exec(line.text) ?? QUALIFIED_EXAMPLE.exec(line.text);
  const topic = match && topicOf(match.groups?.title ?? "");
  if (!topic) return undefined;
  const style = line.text.startsWith("#") ? "markdown" : "google";
  return { style, topic, rest: topic === "description" ? line : after(line, match[0].length) };
}

const UNDERLINE = /^(-{3,}|={3,})$/;
const TITLE = /^\p{L}[\p{L} '/-]{0,60}$/u;

/** A title over dashes. One that is not known counts only `insideSection`, as prose can have Markdown headings. */
export function numpyHeading(line: Line, next: Item | undefined, insideSection: boolean): Heading | undefined {
  if (next?.kind !== "line" || !UNDERLINE.test(next.text)) return undefined;
  const title = line.text.replace(/:$/, "");
  const topic = topicOf(title) ?? (insideSection && TITLE.test(title) ? "description" : undefined);
  if (topic === "description") return { style: "numpy", topic, rest: { ...line, text: labelled(title) } };
  return topic && { style: "numpy", topic };
}

/** `.. warning::` */
export const NOTE_DIRECTIVE = new RegExp(`^\\.\\.\\s(${NOTE})\\s?::\\s*`, "i");

const PARAMETER_FIELD = /:(?:param|parameter|arg|argument|key|keyword|kwarg)s?\s+/iy;
/** Not a role such as :class:`Pet`, which is prose. */
const FIELD = /^:([a-z]+)( [^:]*)?:(?!`|\w+:`)/i;
const UNUSED_FIELD = /^((r|y|var|kw)?type|[ic]?var|meta|except|author|version|since)$/i;
/** Either colon of a role. */
const ROLE_COLON = /:(?:\w+:)?`/y;

function fieldTopic(name: string): Topic | undefined {
  if (UNUSED_FIELD.test(name)) return "unused";
  return name === "Keywords" ? "parameters" : topicOf(name);
}

/** In `list of string tags: Labels.` the names are the last words before the colon. A type can hold colons too. */
function findFieldNames(text: string, from: number): { column: number; colon: number } | undefined {
  let column = from;
  let previous = "";
  let index = from;
  while (index < text.length) {
    const character = text.charAt(index);
    if (character === ":" && !skip(ROLE_COLON, text, index)) return { column, colon: index };
    if (/\S/.test(character)) {
      const opensWord = /\s/.test(text.charAt(index - 1));
      if (opensWord && previous !== "," && character !== "(") column = index;
      previous = character;
    }
    index = "([{".includes(character) ? scanBrackets(text, index).end : index + 1;
  }
  return undefined;
}

function parameterField(line: Line, from: number): Heading | undefined {
  const place = findFieldNames(line.text, from);
  // The closing colon is often forgotten.
  const found = namesAt(line, place?.column ?? from);
  if (!found) return undefined;
  const rest = after(line, place ? place.colon + 1 : found.end);
  return { style: "sphinx", topic: "parameter", names: found.names, rest };
}

/** `:returns:`. A field that is not known counts only `insideSection`, which it ends. Its text is description. */
export function sphinxField(line: Line, insideSection: boolean): Heading | undefined {
  if (!line.text.startsWith(":")) return undefined;
  const nameColumn = skip(PARAMETER_FIELD, line.text, 0);
  const parameter = nameColumn && parameterField(line, nameColumn);
  if (parameter) return parameter;
  const [field, name = "", argument = ""] = FIELD.exec(line.text) ?? [];
  if (field === undefined) return undefined;
  const known = fieldTopic(name);
  if (!known && !insideSection) return undefined;
  const topic = known ?? "description";
  const rest = after(line, field.length);
  if (topic === "description") {
    return { style: "sphinx", topic, rest: { ...line, text: labelled(name + argument, rest?.text) } };
  }
  // `:Parameters:` heads a list, as `Args:` does.
  return { style: topic === "parameters" ? "google" : "sphinx", topic, rest };
}
