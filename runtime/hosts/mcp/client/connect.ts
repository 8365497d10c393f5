/** `connectMcp`, and the group of tools that it gives. */
import type { BoundTool } from "../../../toolbox/bound-tool.ts";
import { ToolGroup } from "../../../toolbox/group.ts";
import { FOLLOW, GROUP } from "../../../toolbox/resolve.ts";
import type { ToolSet } from "../../../toolbox/tool-set.ts";
import { loadClient } from "../sdk.ts";
import { Link } from "./link.ts";
import { type ConnectMcpOptions, readOptions } from "./options.ts";
import { ToolList } from "./tool-list.ts";

/** The tools of an MCP server, as it lists them now. It stands in a tool list. `await using` closes it. */
export interface McpTools extends ToolGroup, AsyncDisposable {
  /** The server's advice to a model. It reaches no prompt unless you put it there. */
  readonly instructions: string | undefined;
  /** Ends the connection, and the program if one was started. Later calls give error results. */
  close(): Promise<void>;
}

/** Keeps `set` up to date. A tool that the user took out stays out, and none of the user's own is ever replaced. */
function follow(list: ToolList, set: ToolSet): () => void {
  let known = list.tools;
  const leftOut = new Set<string>();
  let isRemoved = false;
  return () => {
    const before = known;
    known = list.tools;
    if (known === before) return;
    const isHeld = ({ name }: BoundTool): boolean => before.includes(set.record[name] as BoundTool);
    const held = before.filter(isHeld);
    for (const tool of before) if (!held.includes(tool)) leftOut.add(tool.name);
    set.remove(held.map(({ name }) => name));
    // With none left, the whole group was removed.
    isRemoved ||= before.length > 0 && held.length === 0;
    if (!isRemoved) set.add(known.filter(({ name }) => !leftOut.has(name) && !(name in set.record)));
  };
}

function groupOf(link: Link, list: ToolList): McpTools {
  const close = (): Promise<void> => link.close();
  return Object.create(ToolGroup.prototype, {
    [GROUP]: { get: () => list.tools },
    [FOLLOW]: { value: (set: ToolSet) => follow(list, set) },
    [Symbol.asyncDispose]: { value: close },
    functions: { value: () => [...list.tools] },
    instructions: { get: () => link.instructions, enumerable: true },
    close: { value: close, enumerable: true },
  });
}

/** Connects to an MCP server, over stdio with `command` or over streamable HTTP with `url`, and gives its tools. */
export async function connectMcp(options: ConnectMcpOptions): Promise<McpTools> {
  const [connection, kit, toolOptions] = readOptions(options);
  const link = new Link(await loadClient(), connection);
  await link.connect();
  try {
    return groupOf(link, new ToolList(link, kit, toolOptions));
  } catch (error) {
    await link.close();
    throw error;
  }
}
