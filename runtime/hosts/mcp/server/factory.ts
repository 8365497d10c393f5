/** The SDK wants a new server for each connection, and over HTTP for each request. All that can be is made once. */
import type { Tool as ListedTool, Server, ServerContext } from "@modelcontextprotocol/server";
import { Lane } from "../../../base/lane.ts";
import { isPlain } from "../../../spec/copy.ts";
import { didYouMean } from "../../../spec/nearest.ts";
import type { BoundTool } from "../../../toolbox/bound-tool.ts";
import { DEFINITION } from "../../../tools/definition.ts";
import { instructionsOf } from "../../../tools/instructions.ts";
import type { ServerSdk } from "../sdk.ts";
import { answerCall, type Service } from "./call.ts";
import type { Reply } from "./exchange.ts";
import type { ServeMcpOptions } from "./options.ts";

export type ServerFactory = (sdk: ServerSdk, transport?: "stdio") => Server;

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
  const instructions = [options.instructions, instructionsOf(tools.map((tool) => tool[DEFINITION]))]
    .filter(Boolean)
    .join("\n\n");
  const service: Service = { options, lane: tools.some((tool) => tool.options.sequential) ? new Lane() : undefined };

  return (sdk, transport) => {
    const server = new sdk.Server(identity, { capabilities: { tools: {}, logging: {} }, instructions });

    function call(params: unknown, context: ServerContext): Promise<Reply> {
      const { name, arguments: input = {} } = Object(params);
      if (typeof name !== "string" || !isPlain(input)) {
        throw new sdk.ProtocolError(sdk.INVALID_PARAMS, 'A call has a "name", and an object of "arguments".');
      }
      const tool = byName.get(name);
      if (tool) return answerCall(service, { sdk, server, context, tool, input });
      const message = `There is no tool ${JSON.stringify(name.slice(0, 128))}.`;
      throw new sdk.ProtocolError(sdk.INVALID_PARAMS, message + didYouMean(name, byName.keys()));
    }

    // One page, as some clients never ask for a second.
    server.setRequestHandler("tools/list", () => ({ tools: list }));
    if (transport === "stdio") {
      // A named handler has its request parsed twice more and its result once, which costs more than our whole
      // pipeline. Over HTTP that is lost in the rest, and a fallback would change the status of an unknown method.
      server.fallbackRequestHandler = async ({ method, params }, context) => {
        if (method === "tools/call") return call(params, context);
        throw new sdk.ProtocolError(sdk.METHOD_NOT_FOUND, "Method not found");
      };
    } else server.setRequestHandler("tools/call", ({ params }, context) => call(params, context));
    return server;
  };
}
