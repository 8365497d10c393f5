/** Writes to a terminal or a pipe. Text from a model or a tool never reaches it as control codes. */
import { plain } from "../../base/plain-text.ts";

/** JSON in which every invisible character is spelt out, so that a person sees exactly what they approve. */
export const visibleJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (found) =>
    found.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );

/** At most `width` characters, on one line. */
export function truncateLine(text: string, width: number): string {
  const line = [
    ...plain(text.slice(0, width * 8))
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return line.length > width || text.length > width * 8 ? `${line.slice(0, width - 1).join("")}…` : line.join("");
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export class Screen {
  readonly #out: NodeJS.WriteStream;
  readonly #hasColour: boolean;
  #isAtLineStart = true;

  constructor(out: NodeJS.WriteStream) {
    this.#out = out;
    this.#hasColour = !!out.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  }

  /** How much of a value to show beside a label. */
  get room(): number {
    return Math.max(60, (this.#out.columns || 200) - 30);
  }

  style(style: keyof typeof STYLES, text: string): string {
    return this.#hasColour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
  }

  /** Goes on where the last text ended. */
  write(text: string): void {
    if (!text) return;
    // As with `console.log`, a reader that has left, such as `head`, must not crash the process in mid-call.
    this.#out.write(text, (error) => {
      if (error && this.#out.listenerCount("error") === 0) this.#out.once("error", () => {});
    });
    this.#isAtLineStart = text.endsWith("\n");
  }

  endLine(): void {
    if (!this.#isAtLineStart) this.write("\n");
  }

  line(text: string): void {
    this.endLine();
    this.write(`${text}\n`);
  }
}
