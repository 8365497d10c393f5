/** The client that the conformance suite starts, with its server's URL. It calls every tool. */
import { ClientCredentialsProvider } from "@modelcontextprotocol/client";
import { connectMcp } from "toolwright/mcp";

const { client_id: clientId, client_secret: clientSecret } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const remote = await connectMcp({
  url: process.argv.at(-1),
  authProvider: clientId && new ClientCredentialsProvider({ clientId, clientSecret }),
  onElicit: () => ({ action: "accept", content: {} }),
});
for (const tool of remote.functions()) await tool.call(tool.name === "add_numbers" ? { a: 2, b: 3 } : {});
await remote.close();
