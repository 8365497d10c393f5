/** What `printDo` shows of each event. */
import { plain } from "../../base/plain-text.ts";
import type { ToolCall } from "../../call/step.ts";
import { ToolError, ToolwrightError } from "../../errors/classes.ts";
import type { RunEvent } from "../../loop/run.ts";
import type { Usage } from "../../model/port.ts";
import { toJson, toText } from "../../results/json.ts";
import { type Screen, truncateLine, visibleJson } from "./screen.ts";

const HINT =
  "The model sees only this error's class and code. To share its text, throw a ToolError or set shareErrors.";

const count = (value: number): string => value.toLocaleString("en-US");
const time = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

const describe = (error: unknown): string =>
  error instanceof Error ? error.message || error.name : toText(error, 10_000);

/** Whether the model was kept from the message of an error in the user's code. */
function isHidden({ reason, error, attempts }: ToolCall): boolean {
  if (error instanceof ToolError || error instanceof ToolwrightError) return false;
  return reason === "withheld" || reason === "vetoed" || (reason === "error" && attempts > 0);
}

export class View {
  readonly #screen: Screen;
  readonly #began = performance.now();
  /** By call id: the margin of its children, which stand under it. */
  readonly #margins = new Map<string | undefined, string>();
  /** Whether the model has written text since the last result. If not, the answer is a tool's and is still to be shown. */
  #hasText = false;
  #isThinking = false;
  #needsHint: boolean;

  constructor(screen: Screen, sharesErrors: boolean) {
    this.#screen = screen;
    this.#needsHint = !sharesErrors;
  }

  show(event: RunEvent<unknown>): void {
    const screen = this.#screen;
    const margin = this.#margins.get(event.parent) ?? "";
    if (event.type === "tool-call") {
      this.#margins.set(event.id, `${margin}  `);
      const args = Object.entries(event.args).map(([key, value]) => `${key}: ${visibleJson(value)}`);
      const name = screen.style("cyan", `→ ${truncateLine(event.tool, 64)}`);
      screen.line(`${margin}${name}(${truncateLine(args.join(", "), screen.room * 2)})`);
    } else if (event.type === "tool-progress") {
      screen.line(screen.style("dim", `${margin}  … ${event.tool}: ${this.#summary(event.value)}`));
    } else if (event.type === "tool-result") {
      this.#showResult(event, margin);
    } else if (event.parent === undefined) {
      // A sub-agent's own words appear as the result of its call.
      this.#showReply(event);
    }
  }

  /** Shows an answer that was not streamed. */
  showAnswer(answer: unknown): void {
    if (this.#hasText || answer === "") return;
    this.#screen.line(plain(typeof answer === "string" ? answer : JSON.stringify(toJson(answer), null, 2)));
  }

  showUsage({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Usage): void {
    const parts = [
      `${count(inputTokens)} in`,
      `${count(outputTokens)} out`,
      cacheReadTokens > 0 && `${count(cacheReadTokens)} read from cache`,
      cacheWriteTokens > 0 && `${count(cacheWriteTokens)} written to cache`,
    ];
    const line = `Tokens: ${parts.filter(Boolean).join(", ")} · ${time(performance.now() - this.#began)}`;
    this.#screen.line(this.#screen.style("dim", line));
  }

  #summary(value: unknown): string {
    const { room } = this.#screen;
    return truncateLine(toText(value, room * 8), room);
  }

  #showReply(event: RunEvent<unknown>): void {
    const screen = this.#screen;
    if (event.type === "thinking" && !this.#isThinking) screen.line(screen.style("dim", "Thinking…"));
    this.#isThinking = event.type === "thinking";
    if (event.type === "retry") screen.line(screen.style("yellow", "That reply broke off. Asking again."));
    if (event.type !== "text") return;
    this.#hasText = true;
    screen.write(plain(event.text));
  }

  #showResult(call: ToolCall, margin: string): void {
    const { tool, status, result, error, shown, attempts, durationMs } = call;
    const screen = this.#screen;
    const name = truncateLine(tool, 64);
    const cost = screen.style("dim", `(${time(durationMs)}${attempts > 1 ? `, ${attempts} attempts` : ""})`);
    this.#hasText = false;
    if (status === "done") {
      const summary = shown === undefined && result !== undefined ? `: ${this.#summary(result)}` : "";
      screen.line(`${margin}  ${screen.style("green", `✓ ${name}`)}${summary} ${cost}`);
    } else {
      screen.line(
        `${margin}  ${screen.style("red", `✗ ${name}`)}: ${truncateLine(describe(error), screen.room * 6)} ${cost}`,
      );
    }
    if (this.#needsHint && isHidden(call)) {
      this.#needsHint = false;
      screen.line(screen.style("dim", `${margin}    ${HINT}`));
    }
    // What a child shows comes again with the result of its parent.
    if (shown !== undefined && !margin) screen.line(plain(shown));
  }
}
