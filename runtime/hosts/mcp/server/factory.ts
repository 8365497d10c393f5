/** The SDK wants a new server for each connection, and over HTTP for each request. All that can be is made once. */
import type { Tool as ListedTool, Server, ServerContext } from "@modelcontextprotocol/server";
import { isEnabled } from "../../../call/check.ts";
import { isPlain } from "../../../spec/copy.ts";
import { didYouMean } from "../../../spec/nearest.ts";
import type { BoundTool } from "../../../toolbox/bound-tool.ts";
import { instructionsOf } from "../../../tools/instructions.ts";
import type { ServerSdk } from "../sdk.ts";
import type { Reply } from "./exchange.ts";
import { type ServedTool, toServed } from "./listing.ts";
import type { McpServerOptions } from "./options.ts";
import { Service } from "./service.ts";

export class ServerFactory {
  readonly #byName: ReadonlyMap<string, ServedTool>;
  /** The tools that every caller sees. */
  readonly #open: readonly ServedTool[];
  readonly #identity: { name: string; version: string };
  readonly #instructions: string;
  readonly #service: Service;

  constructor(tools: readonly BoundTool[], options: McpServerOptions) {
    const served = tools.map((tool) => toServed(tool, options));
    this.#byName = new Map(served.map((each) => [each.listed.name, each]));
    this.#open = served.filter(({ definition }) => !definition.options.enabled);
    this.#identity = { name: options.name ?? "toolwright", version: options.version ?? "0.0.0" };
    const ofTools = instructionsOf(this.#open.map(({ definition }) => definition));
    this.#instructions = [options.instructions, ofTools].filter(Boolean).join("\n\n");
    this.#service = new Service(
      served.map(({ definition }) => definition),
      options,
    );
  }

  /** `use` says that the server is for stdio, or for one HTTP request that calls a tool. */
  create(sdk: ServerSdk, use?: "stdio" | "one call"): Server {
    const capabilities = { tools: {}, logging: {} };
    const server = new sdk.Server(this.#identity, { capabilities, instructions: this.#instructions });
    // One page, as some clients never ask for a second.
    server.setRequestHandler("tools/list", async (_, context) => ({ tools: await this.#list(context) }));
    if (use) {
      // A named handler has its request parsed twice more and its result once, which costs more than our whole
      // pipeline. Other HTTP requests get no fallback, as it would change the status of an unknown method.
      server.fallbackRequestHandler = async ({ method, params }, context) => {
        if (method === "tools/call") return this.#call(sdk, server, params, context);
        throw new sdk.ProtocolError(sdk.METHOD_NOT_FOUND, "Method not found");
      };
    } else server.setRequestHandler("tools/call", ({ params }, context) => this.#call(sdk, server, params, context));
    return server;
  }

  /** Drops the open forms. */
  close(): Promise<void> {
    return this.#service.close();
  }

  async #list(context: ServerContext): Promise<ListedTool[]> {
    const all = [...this.#byName.values()];
    if (all.length === this.#open.length) return all.map(({ listed }) => listed);
    const run = this.#service.runOf(context, crypto.randomUUID());
    const verdicts = await Promise.all(
      all.map(({ definition }) =>
        isEnabled(definition, run).catch((error) => {
          console.error(`"enabled" of "${definition.name}" threw, so the tool was not listed:`, error);
        }),
      ),
    );
    return all.filter((_, index) => verdicts[index]).map(({ listed }) => listed);
  }

  #call(sdk: ServerSdk, server: Server, params: unknown, context: ServerContext): Promise<Reply> {
    const { name, arguments: input = {} } = Object(params);
    if (typeof name !== "string" || !isPlain(input)) {
      throw new sdk.ProtocolError(sdk.INVALID_PARAMS, 'A call has a "name", and an object of "arguments".');
    }
    const served = this.#byName.get(name);
    if (served) return this.#service.answer({ sdk, server, context, served, input });
    const names = this.#open.map(({ listed }) => listed.name);
    const message = `There is no tool ${JSON.stringify(name.slice(0, 128))}.${didYouMean(name, names)}`;
    throw new sdk.ProtocolError(sdk.INVALID_PARAMS, message);
  }
}
