import type { Tool } from "../tools/tool.ts";
import { GROUP } from "./resolve.ts";

/** A fixed list of tools that stands in a tool list as one, such as what `tool(instance, options)` returns. */
export class ToolGroup {
  readonly #tools: readonly Tool[];

  constructor(tools: readonly Tool[]) {
    this.#tools = [...tools];
    Object.defineProperty(this, GROUP, { value: this.#tools });
  }

  /** The tools of this group. */
  functions(): Tool[] {
    return [...this.#tools];
  }
}
