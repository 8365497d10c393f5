/** Finds the end of a type, a default or a tag's options. */

/** How far a scan has come, so that it can go on in the next line. */
export interface Nesting {
  depth: number;
  quote: string;
}

/** The index after the bracket or quote that closes the one at `from`, or -1 if `text` ends first. */
export function closerOf(text: string, from: number, nesting: Nesting = { depth: 0, quote: "" }): number {
  // Only a template literal goes on past the end of a line.
  if (nesting.quote !== "`") nesting.quote = "";
  for (let index = from; index < text.length; index++) {
    const character = text.charAt(index);
    if (nesting.quote) {
      if (character === "\\") index++;
      else if (character === nesting.quote) nesting.quote = "";
    } else if ("([{".includes(character)) nesting.depth++;
    else if (")]}".includes(character)) nesting.depth--;
    // After a letter, it is an apostrophe.
    else if ("\"'`".includes(character) && !/\w/.test(text.charAt(index - 1))) nesting.quote = character;
    if (nesting.depth <= 0 && !nesting.quote) return index + 1;
  }
  return -1;
}

/** What a sticky `pattern` matches at `index`. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
