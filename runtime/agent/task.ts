import { checkNames } from "../base/check-names.ts";
import { emptyTask } from "../errors/runs.ts";
import { ToolSet } from "../toolbox/tool-set.ts";
import type { StandardSchema } from "../tools/standard-schema.ts";
import type { Tool } from "../tools/tool.ts";
import type { ToolList, ToolSource } from "../tools/types.ts";

/** The options of `new Task(...)`. */
export interface TaskOptions<Output = string> {
  /** What to do: the user's message. */
  description: string;
  /** Tools for this task alone. Each shadows the Agent's tool of the same name. */
  tools?: ToolList | undefined;
  /** Images, PDFs and text, known by their content. A `File` gives its name too. */
  attachments?: readonly (Blob | Uint8Array)[] | undefined;
  /** Makes the answer a checked value: `schemaOf<T>()`, or any Standard Schema. */
  output?: StandardSchema<Output> | undefined;
}

/** A piece of work for an Agent. It holds nothing of a run, so it can be run again. */
export class Task<Output = string> {
  readonly description: string;
  readonly attachments: readonly (Blob | Uint8Array)[];
  readonly output: StandardSchema<Output> | undefined;
  readonly #tools: ToolSet;

  constructor(given: string | TaskOptions<Output>) {
    const options: TaskOptions<Output> = typeof given === "string" ? { description: given } : Object(given);
    checkNames("A Task", options, ["description", "tools", "attachments", "output"]);
    if (typeof options.description !== "string" || !options.description.trim()) throw emptyTask();
    this.description = options.description;
    this.attachments = [options.attachments ?? []].flat();
    this.output = options.output;
    this.#tools = new ToolSet(options.tools);
  }

  /** The task's tools by name: read-only, and always current. */
  get registeredTaskTools(): Readonly<Record<string, Tool>> {
    return this.#tools.record;
  }

  /** Adds one tool source or a list. Adding the same thing twice does nothing. */
  addTools(tools: ToolSource | ToolList): void {
    this.#tools.add(tools);
  }

  /** Removes tools by name, function, instance or kit. Runs that have begun keep them. */
  removeTools(tools: string | ToolSource | readonly (string | ToolSource)[]): void {
    this.#tools.remove(tools);
  }
}
