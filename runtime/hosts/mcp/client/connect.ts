import { loadClient } from "../sdk.ts";
import { Catalogue } from "./catalogue.ts";
import { Link } from "./link.ts";
import { type ConnectMcpOptions, readOptions } from "./options.ts";
import { groupOf, type McpTools } from "./tools.ts";

/** Connects to an MCP server, over stdio with `command` or over streamable HTTP with `url`, and gives its tools. */
export async function connectMcp(options: ConnectMcpOptions): Promise<McpTools> {
  const [connection, kit, toolOptions] = readOptions(options);
  const link = new Link(await loadClient(), connection);
  await link.connect();
  try {
    return groupOf(link, new Catalogue(link, kit, toolOptions));
  } catch (error) {
    await link.close();
    throw error;
  }
}
