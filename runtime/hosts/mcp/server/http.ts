/** Serving over streamable HTTP. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { McpHandlerRequestOptions } from "@modelcontextprotocol/server";
import { ToolwrightError } from "../../../errors/classes.ts";
import { loadNodeHttp, loadServer } from "../sdk.ts";
import type { ServerFactory } from "./factory.ts";
import { gateFor, PATH } from "./gate.ts";
import type { ServeMcpOptions } from "./options.ts";
import type { Serving } from "./serve.ts";
import { Sessions } from "./sessions.ts";

const MOST_BYTES = 4 * 1024 * 1024;

const fault = (message: string, code = -32_000): object => ({ jsonrpc: "2.0", error: { code, message }, id: null });

function refuse(response: ServerResponse, status: number, body: object): void {
  const challenge = status === 401 && { "www-authenticate": "Bearer" };
  response.writeHead(status, { "content-type": "application/json", ...challenge }).end(JSON.stringify(body));
}

/** Nothing, for a body that is too large. The rest of that is dropped as it comes. */
function readBody(request: IncomingMessage): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MOST_BYTES) resolve(undefined);
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks).toString())).on("error", reject);
  });
}

export async function serveOverHttp(factory: ServerFactory, options: ServeMcpOptions): Promise<Serving> {
  const sdk = await loadServer();
  const { toNodeHandler } = await loadNodeHttp();
  const gate = gateFor(sdk, options);
  const sessions = new Sessions(sdk, factory);
  const sessionless = sdk.createMcpHandler(() => factory(sdk));

  const route = toNodeHandler({
    async fetch(request: Request, given: McpHandlerRequestOptions = {}): Promise<Response> {
      const id = request.headers.get("mcp-session-id");
      if (id) return sessions.serve(id, request, given) ?? Response.json(fault("Session not found"), { status: 404 });
      const opens = Object(given.parsedBody).method === "initialize";
      return opens ? sessions.open(request, given) : sessionless.fetch(request, given);
    },
  });

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const verdict = await gate(request);
    if ("status" in verdict) return refuse(response, verdict.status, fault(verdict.message));
    // Parsed here, once: the SDK would copy the body through two web streams.
    const text = request.method === "POST" ? await readBody(request) : "null";
    if (text === undefined) return refuse(response, 413, fault(`A request holds at most ${MOST_BYTES} bytes.`));
    let body: unknown;
    try {
      body = JSON.parse(text);
    } catch {
      return refuse(response, 400, fault("The body is not JSON.", sdk.PARSE_ERROR));
    }
    const auth = { token: "", clientId: "", scopes: [], extra: verdict };
    await route(Object.assign(request, { auth }), response, body ?? undefined);
  }

  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  const { port, host = "127.0.0.1" } = options;
  await once(server.listen(port, host.replace(/^\[|\]$/g, "")), "listening").catch((cause) => {
    const message = `The MCP server cannot listen on ${host}, port ${port} (${cause.code}). Choose another, or port 0 for any that is free.`;
    throw new ToolwrightError("cannot-listen", message, { cause });
  });
  const bound = server.address() as AddressInfo;
  const closed = new Promise<void>((resolve) => server.once("close", resolve));
  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}${PATH}`,
    closed,
    async close() {
      server.close();
      sessions.close();
      await sessionless.close();
      server.closeAllConnections();
      await closed;
    },
  };
}
