/** What `connectMcp` gives. */
import type { BoundTool } from "../../../toolbox/bound-tool.ts";
import { ToolGroup } from "../../../toolbox/group.ts";
import { FOLLOW, GROUP } from "../../../toolbox/resolve.ts";
import type { ToolSet } from "../../../toolbox/tool-set.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Link } from "./link.ts";

/** The tools of an MCP server, as it lists them now. It stands in a tool list. `await using` closes it. */
export interface McpTools extends ToolGroup, AsyncDisposable {
  /** The server's advice to a model. It reaches no prompt unless you put it there. */
  readonly instructions: string | undefined;
  /** Ends the connection, and the program if one was started. Later calls give error results. */
  close(): Promise<void>;
}

/** Keeps `set` up to date. A tool that the user took out stays out, and none of the user's own is ever replaced. */
function follow(catalogue: Catalogue, set: ToolSet): () => void {
  let known = catalogue.tools;
  const leftOut = new Set<string>();
  let isRemoved = false;
  return () => {
    const before = known;
    known = catalogue.tools;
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

export function groupOf(link: Link, catalogue: Catalogue): McpTools {
  const close = (): Promise<void> => link.close();
  return Object.create(ToolGroup.prototype, {
    [GROUP]: { get: () => catalogue.tools },
    [FOLLOW]: { value: (set: ToolSet) => follow(catalogue, set) },
    [Symbol.asyncDispose]: { value: close },
    functions: { value: () => [...catalogue.tools] },
    instructions: { get: () => link.instructions, enumerable: true },
    close: { value: close, enumerable: true },
  });
}
