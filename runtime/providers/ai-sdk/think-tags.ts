/** Open models write their reasoning, drafts included, into their text, as a `<think>` block before the answer. */
import type { AssistantPart } from "../../model/messages.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

type Piece = [type: "text" | "thinking", text: string];

/** Sorts a text's pieces as they arrive. A tag counts only at the very start, so an answer may still mention one. */
export class ThinkTags {
  #place: "start" | "inside" | "after" | "answer" = "start";
  /** What may turn out to be part of a tag. */
  #held = "";

  add(piece: string): Piece[] {
    if (this.#place === "answer") return [["text", piece]];
    const text = this.#held + piece;
    this.#held = "";
    if (this.#place === "inside") return this.#inside(text);

    const trimmed = text.trimStart();
    if (this.#place === "after") {
      if (trimmed) this.#place = "answer";
      return [["text", trimmed]];
    }
    if (trimmed.startsWith(OPEN)) {
      this.#place = "inside";
      return this.#inside(trimmed.slice(OPEN.length));
    }
    if (OPEN.startsWith(trimmed)) {
      this.#held = text;
      return [];
    }
    this.#place = "answer";
    return [["text", text]];
  }

  /** What was still held back when the text ended. */
  end(): Piece[] {
    const held = this.#held;
    this.#held = "";
    return [[this.#place === "inside" ? "thinking" : "text", held]];
  }

  #inside(text: string): Piece[] {
    const close = text.indexOf(CLOSE);
    if (close >= 0) {
      this.#place = "after";
      return [["thinking", text.slice(0, close)], ...this.add(text.slice(close + CLOSE.length))];
    }
    const tail = text.slice(Math.max(0, text.lastIndexOf("<")));
    if (CLOSE.startsWith(tail)) this.#held = tail;
    return [["thinking", text.slice(0, text.length - this.#held.length)]];
  }
}

/**
 * Some chat templates put the opening tag in the prompt, so the text has only the closing one. That is looked for in a
 * typed answer alone, at the start of a line, where JSON cannot have it.
 */
export function splitAtLoneClose(part: AssistantPart): AssistantPart[] {
  const close = part.type === "text" ? part.text.search(/^<\/think>/m) : -1;
  if (part.type !== "text" || close < 0) return [part];
  const answer = part.text.slice(close + CLOSE.length).trimStart();
  return [
    { type: "thinking", text: part.text.slice(0, close) },
    { ...part, text: answer },
  ];
}
