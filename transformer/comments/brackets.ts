/** Finds the end of a type, a default or a tag's options. */

export interface Bracketed {
  /** The index after the closing bracket or quote, or where the search stopped. */
  end: number;
  isClosed: boolean;
}

/** Follows the bracket or quote at `from` to its match. It never passes a line that opens with a tag. */
export function scanBrackets(text: string, from: number): Bracketed {
  let depth = 0;
  let quote = "";
  for (let index = from; index < text.length; index++) {
    const character = text.charAt(index);
    if (character === "\n") {
      if (depth === 0 || text[index + 1] === "@") return { end: index, isClosed: false };
      // Only a template literal goes on past the end of a line.
      if (quote !== "`") quote = "";
    } else if (quote) {
      if (character === "\\" && text[index + 1] !== "\n") index++;
      else if (character === quote) quote = "";
    } else if ("([{".includes(character)) {
      depth++;
    } else if (")]}".includes(character)) {
      depth--;
    } else if ("\"'`".includes(character)) {
      const isApostrophe = /\w/.test(text.charAt(index - 1));
      if (!isApostrophe) quote = character;
    }
    if (depth <= 0 && !quote) return { end: index + 1, isClosed: true };
  }
  return { end: text.length, isClosed: false };
}

/** The index after what a sticky `pattern` matches at `index`, if it matches. */
export function skip(pattern: RegExp, text: string, index: number): number | undefined {
  pattern.lastIndex = index;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}
