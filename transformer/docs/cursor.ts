/** A position in a comment's lines, for the parts of a tag that can span several. */
import { closerOf, matchAt, type Nesting } from "./brackets.ts";
import type { Line } from "./lines.ts";

export class Cursor {
  row = 0;
  column = 0;
  readonly lines: readonly Line[];

  constructor(lines: readonly Line[]) {
    this.lines = lines;
  }

  get line(): Line {
    return this.lines[this.row] as Line;
  }

  /** In the comment. */
  get offset(): number {
    return this.line.start + this.column;
  }

  sees(pattern: RegExp): boolean {
    return matchAt(pattern, this.line.text, this.column) !== null;
  }

  /** Moves past what a sticky `pattern` matches here, and returns it. */
  take(pattern: RegExp): string {
    return this.takeUpTo(this.column + (matchAt(pattern, this.line.text, this.column)?.[0].length ?? 0));
  }

  takeUpTo(column: number): string {
    const text = this.line.text.slice(this.column, column);
    this.column = column;
    return text;
  }

  /** At the end of a line, moves to the next one that is not blank, if `opening` matches it. */
  wrapTo(opening: RegExp): void {
    if (this.column < this.line.text.length) return;
    let row = this.row + 1;
    while (this.lines[row]?.text === "") row++;
    const next = this.lines[row];
    if (next && !next.fenced && matchAt(opening, next.text, 0)) [this.row, this.column] = [row, 0];
  }

  /** From the bracket or quote here to its match. One with no match ends before the next line that opens with a tag. */
  takeBracketed(): string {
    const nesting: Nesting = { depth: 0, quote: "" };
    const parts: string[] = [];
    for (;;) {
      const end = closerOf(this.line.text, this.column, nesting);
      parts.push(this.takeUpTo(end < 0 ? this.line.text.length : end));
      const next = this.lines[this.row + 1];
      if (end >= 0 || nesting.depth === 0 || !next || next.text.startsWith("@")) return parts.join("\n").trimEnd();
      [this.row, this.column] = [this.row + 1, 0];
    }
  }
}
