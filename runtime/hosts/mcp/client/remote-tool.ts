/** One tool of a server as a definition, whose function calls the server. */
import { EventEmitter, on } from "node:events";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { traceOf } from "../../../policies/context.ts";
import { isPlain } from "../../../spec/copy.ts";
import type { ToolDefinition } from "../../../tools/definition.ts";
import type { ToolArguments, ToolContext } from "../../../tools/types.ts";
import { traceIn } from "../trace.ts";
import type { Link, RemoteCall } from "./link.ts";
import type { McpListedTool } from "./options.ts";
import { withOwnReferences } from "./references.ts";
import { toValue } from "./result.ts";
import { mapRemoteSchema } from "./schema.ts";

const textOf = (value: unknown): string => (typeof value === "string" ? value.trim() : "");

/** A tool that only an app's own screen may call is never offered to a model. */
export function isForModel(entry: unknown): boolean {
  const visibility = Object(entry)._meta?.ui?.visibility;
  return !Array.isArray(visibility) || visibility.includes("model");
}

/** Why no call of this entry of a list could be made, if so. */
export function faultOf(entry: unknown): string | undefined {
  const { name, inputSchema, execution } = Object(entry);
  if (!textOf(name)) return "one has no name";
  const quoted = JSON.stringify(name.slice(0, 128));
  if (execution?.taskSupport === "required") return `${quoted} runs only as a task`;
  const isSchema = isPlain(inputSchema ?? {});
  if (isSchema && [inputSchema?.type ?? "object"].flat().includes("object")) return undefined;
  return `the inputSchema of ${quoted} does not describe an object`;
}

export function defineRemote(link: Link, listed: McpListedTool, name: string, check: () => void): ToolDefinition {
  const { inputSchema, outputSchema } = listed;
  const { schema, shape, restore } = mapRemoteSchema(inputSchema);

  /** Yields the server's progress. */
  async function* ask(args: ToolArguments, context: ToolContext): AsyncGenerator<string, CallToolResult> {
    const events = new EventEmitter();
    const notes = on(events, "note", { close: ["end"] });
    const onprogress: RemoteCall["onprogress"] = ({ message, progress, total }) =>
      events.emit("note", message ?? `${progress}${total ? ` of ${total}` : ""}`);
    const params = { name: listed.name, arguments: restore(args), _meta: traceIn(traceOf(context)) };
    const calling = link.call({ params, inputSchema, check, onprogress, signal: context.signal });
    const end = (): boolean => events.emit("end");
    calling.then(end, end);
    for await (const [note] of notes) yield note;
    return calling;
  }

  async function* target(args: ToolArguments, context: ToolContext): AsyncGenerator<string, unknown> {
    return toValue(yield* ask(args, context)) ?? "Done.";
  }

  async function* forData(args: ToolArguments, context: ToolContext): AsyncGenerator<string, unknown> {
    const result = yield* ask(args, context);
    // This throws for an error result.
    const said = toValue(result);
    return result.structuredContent === undefined ? (said ?? "Done.") : result.structuredContent;
  }

  const structured = outputSchema ? { schema: withOwnReferences(outputSchema), target: forData } : undefined;
  const description = textOf(listed.description) || textOf(listed.title) || listed.name;
  return { name, description, schema, shape, options: {}, hooks: [], structured, target };
}
