import { EventEmitter, on } from "node:events";
import type { CallToolResult, Tool as RemoteTool } from "@modelcontextprotocol/client";
import { optionError } from "../../../errors/tools.ts";
import { didYouMean } from "../../../spec/nearest.ts";
import { BoundTool } from "../../../toolbox/bound-tool.ts";
import { ToolGroup } from "../../../toolbox/group.ts";
import { type ToolDefinition, withOptions } from "../../../tools/definition.ts";
import { applyKitOptions } from "../../../tools/kit-options.ts";
import type { KitOptions, ToolOptions } from "../../../tools/tool-options.ts";
import type { ToolArguments, ToolContext } from "../../../tools/types.ts";
import { toDraft2020 } from "./dialect.ts";
import { Link } from "./link.ts";
import { portableNames } from "./names.ts";
import { type ConnectMcpOptions, readOptions } from "./options.ts";
import { toValue } from "./result.ts";
import { mapRemoteSchema } from "./schema.ts";

/** The tools of an MCP server, as they were when it was connected. It stands in a tool list. `await using` closes it. */
export interface McpTools extends ToolGroup, AsyncDisposable {
  /** The server's advice to a model. It reaches no prompt unless you put it there. */
  readonly instructions: string | undefined;
  /** Ends the connection, and the program if one was started. Later calls give error results. */
  close(): Promise<void>;
}

function define(link: Link, remote: RemoteTool, name: string): ToolDefinition {
  const { schema, shape, restore } = mapRemoteSchema(remote.inputSchema);
  /** Yields the server's progress. */
  async function* ask(args: ToolArguments, context: ToolContext): AsyncGenerator<string, CallToolResult> {
    const events = new EventEmitter();
    const notes = on(events, "note", { close: ["end"] });
    const calling = link.call(remote.name, restore(args), context, (note) => events.emit("note", note));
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
    return result.structuredContent ?? said ?? "Done.";
  }
  const structured = remote.outputSchema && { schema: toDraft2020(remote.outputSchema), target: forData };
  const description = remote.description?.trim() || remote.title?.trim() || remote.name;
  return { name, description, schema, shape, options: {}, hooks: [], structured, target };
}

function toolsOf(link: Link, kit: KitOptions, toolOptions: Record<string, ToolOptions>): BoundTool[] {
  const byName = new Map(link.tools.map((remote) => [remote.name, remote]));
  const keys = [...byName.keys()];
  // A misspelt name would lose a pause.
  const unknown = Object.keys(toolOptions).find((key) => !byName.has(key));
  if (unknown !== undefined) {
    throw optionError("connectMcp", `The server has no tool "${unknown}".${didYouMean(unknown, keys)}`);
  }
  const names = portableNames(keys, /[^\w-]/gu, 64 - (kit.prefix?.length ?? 0));
  const definitions = applyKitOptions([kit], {
    name: "the MCP server",
    keys,
    define: (key) =>
      withOptions(
        define(link, byName.get(key) as RemoteTool, names.get(key) as string),
        Object.hasOwn(toolOptions, key) ? toolOptions[key] : {},
      ),
  });
  return definitions.map((definition) => new BoundTool(definition));
}

/** Connects to an MCP server, over stdio with `command` or over streamable HTTP with `url`, and gives its tools. */
export async function connectMcp(options: ConnectMcpOptions): Promise<McpTools> {
  const [connection, kit, toolOptions] = readOptions(options);
  const link = await Link.open(connection);
  const close = (): Promise<void> => link.close();
  try {
    const group = new ToolGroup(toolsOf(link, kit, toolOptions));
    return Object.assign(group, { instructions: link.instructions, close, [Symbol.asyncDispose]: close });
  } catch (error) {
    await close();
    throw error;
  }
}
