/** Our own HTTP server. */
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { cannotListen } from "../../../errors/mcp.ts";
import { loadNodeHttp, loadServer } from "../sdk.ts";
import { Endpoint, MAX_BODY_BYTES } from "./endpoint.ts";
import type { ServerFactory } from "./factory.ts";
import { PATH, type RequestHead } from "./gate.ts";
import type { ServeMcpOptions, Serving } from "./options.ts";

/** The adapter would write a parsed body into its `Request` again, where nothing reads it. */
const NO_BODY = { toJSON: (): undefined => undefined };

function headOf(request: IncomingMessage): RequestHead {
  const { method = "GET", url: target = "", headers } = request;
  const url = `http://${headers.host}${target}`;
  function toRequest(): Request {
    const pairs = Object.entries(request.headersDistinct).flatMap(([name, values = []]) =>
      values.map((value): [string, string] => [name, value]),
    );
    return new Request(url, { method, headers: pairs });
  }
  return {
    method,
    url,
    path: target.replace(/\/?(\?.*)?$/, ""),
    header: (name) => headers[name]?.toString(),
    toRequest,
  };
}

/** Nothing, for a body that is too large. The rest of that is dropped as it comes. */
function readBody(request: IncomingMessage): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) resolve(undefined);
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks.splice(0)).toString())).on("error", reject);
  });
}

export async function serveOverHttp(factory: ServerFactory, options: ServeMcpOptions): Promise<Serving> {
  const endpoint = new Endpoint(await loadServer(), factory, options, false);
  const { toNodeHandler } = await loadNodeHttp();

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const admitted = await endpoint.admit(headOf(request), () => readBody(request));
    if (!("status" in admitted)) {
      return toNodeHandler({ fetch: (webRequest) => endpoint.route(webRequest, admitted) })(request, response, NO_BODY);
    }
    const { status, headers, body } = admitted;
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  }

  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  const { port, host = "127.0.0.1" } = options;
  await once(server.listen(port, host.replace(/^\[|\]$/g, "")), "listening").catch((cause) => {
    throw cannotListen(host, port, cause);
  });
  const bound = server.address() as AddressInfo;
  const closed = new Promise<void>((resolve) => server.once("close", resolve));
  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}${PATH}`,
    closed,
    async close() {
      server.close();
      await endpoint.close();
      server.closeAllConnections();
      await closed;
    },
  };
}
