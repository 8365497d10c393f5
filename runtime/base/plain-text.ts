/** Text from a model or a tool never reaches a terminal as control codes. */

/** Escape sequences that style text. They are dropped whole; of any other, only the control character goes. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const STYLING = /\x1b\[[0-?]*[ -/]*[@-~]/g;

/** Control characters but tab and line feed, and the marks that reorder text. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

export const plain = (text: string): string => text.replace(STYLING, "").replace(CONTROLS, "");
