/** The SDK wants a new server for each connection, and over HTTP for each request. All that can be is made once. */
import type { Tool as ListedTool, Server } from "@modelcontextprotocol/server";
import { Lane } from "../../call/lane.ts";
import { didYouMean } from "../../spec/nearest.ts";
import type { BoundTool } from "../../tools/bound-tool.ts";
import { instructionsOf } from "../../tools/instructions.ts";
import type { ServerSdk } from "../sdk.ts";
import { answerCall, type Service } from "./call.ts";
import type { ServeMcpOptions } from "./options.ts";

export type ServerFactory = (sdk: ServerSdk) => Server;

const listed = ({ name, description, inputSchema, options }: BoundTool): ListedTool => ({
  name,
  description,
  inputSchema: inputSchema as ListedTool["inputSchema"],
  ...(options.idempotent && { annotations: { idempotentHint: true } }),
});

export function serverFactory(tools: readonly BoundTool[], options: ServeMcpOptions): ServerFactory {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const list = tools.map(listed);
  const identity = { name: options.name ?? "toolwright", version: options.version ?? "0.0.0" };
  const instructions = [options.instructions, instructionsOf(tools)].filter(Boolean).join("\n\n");
  const service: Service = { options, lane: tools.some((tool) => tool.options.sequential) ? new Lane() : undefined };

  return (sdk) => {
    const server = new sdk.Server(identity, { capabilities: { tools: {}, logging: {} }, instructions });
    // One page, as some clients never ask for a second.
    server.setRequestHandler("tools/list", () => ({ tools: list }));
    server.setRequestHandler("tools/call", ({ params }, context) => {
      const tool = byName.get(params.name);
      if (tool) return answerCall(service, { sdk, server, context, tool, input: params.arguments ?? {} });
      const message = `There is no tool ${JSON.stringify(params.name.slice(0, 128))}.`;
      throw new sdk.ProtocolError(sdk.INVALID_PARAMS, message + didYouMean(params.name, byName.keys()));
    });
    return server;
  };
}
