/** What `printDo` shows of each event. */
import type { RunEvent, ToolCall } from "../../agent/run.ts";
import { toJson, toText } from "../../call/json.ts";
import { ToolError } from "../../errors/classes.ts";
import type { Usage } from "../../model/port.ts";
import { brief, exact, plain, type Screen } from "./screen.ts";

const count = (value: number): string => value.toLocaleString("en-US");
const time = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

const describe = (error: unknown): string => (error instanceof Error ? error.message || error.name : toText(error));

export class View {
  readonly #screen: Screen;
  readonly #began = performance.now();
  /** Whether the model has written text since the last result. If not, the answer is a tool's and is still to be shown. */
  #hasText = false;
  #isThinking = false;
  #needsHint: boolean;

  constructor(screen: Screen, hasOnToolError: boolean) {
    this.#screen = screen;
    this.#needsHint = !hasOnToolError;
  }

  show(event: RunEvent<unknown>): void {
    const screen = this.#screen;
    if (event.type === "thinking" && !this.#isThinking) screen.line(screen.style("dim", "Thinking…"));
    this.#isThinking = event.type === "thinking";
    if (event.type === "text") {
      this.#hasText = true;
      screen.write(plain(event.text));
    } else if (event.type === "retry") screen.line(screen.style("yellow", "That reply broke off. Asking again."));
    else if (event.type === "tool-call") {
      const args = Object.entries(event.args).map(([key, value]) => `${key}: ${exact(value)}`);
      screen.line(`${screen.style("cyan", `→ ${brief(event.tool, 64)}`)}(${brief(args.join(", "), screen.room * 2)})`);
    } else if (event.type === "tool-progress") {
      screen.line(screen.style("dim", `  … ${event.tool}: ${brief(toText(event.value), screen.room)}`));
    } else if (event.type === "tool-result") this.#showResult(event);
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

  #showResult({ tool, status, result, error, reason, shown, attempts, durationMs }: ToolCall): void {
    const screen = this.#screen;
    const name = brief(tool, 64);
    const cost = screen.style("dim", `(${time(durationMs)}${attempts > 1 ? `, ${attempts} attempts` : ""})`);
    this.#hasText = false;
    if (status === "failed") {
      screen.line(`  ${screen.style("red", `✗ ${name}`)}: ${brief(describe(error), screen.room * 4)} ${cost}`);
      const isHidden = reason === "withheld" || reason === "vetoed" || (reason === "error" && attempts > 0);
      if (isHidden && this.#needsHint && !(error instanceof ToolError)) {
        this.#needsHint = false;
        const hint =
          "The model sees only this error's class and code. To share its text, throw a ToolError or set onToolError.";
        screen.line(screen.style("dim", `    ${hint}`));
      }
    } else {
      const summary = shown === undefined && result !== undefined ? `: ${brief(toText(result), screen.room)}` : "";
      screen.line(`  ${screen.style("green", `✓ ${name}`)}${summary} ${cost}`);
    }
    if (shown !== undefined) screen.line(plain(shown));
  }
}
