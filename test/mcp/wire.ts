/** A server in this process, and requests to it as clients write them. */
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";
import { type ServeMcpOptions, serveMcp } from "../../runtime/hosts/mcp/index.ts";
import type { Loose } from "../support/stand-in/request.ts";
import { refund, whoami } from "./desk.ts";

export async function serve(options: ServeMcpOptions = {}, tools: object[] = [whoami, refund]) {
  const server = await serveMcp(tools, { port: 0, ...options });
  onTestFinished(() => server.close());
  return server;
}

export async function post(url: string, body: string, headers: Loose = {}) {
  const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const sent = request(url, { method: "POST", headers: { ...usual, ...headers } }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

/** One call on the 2026 protocol, as a client writes it. */
export async function call(url: string, params: Loose, headers: Loose = {}) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
  };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { ...params, _meta } });
  const own = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": params.name };
  const { status, text } = await post(url, body, { ...own, ...headers });
  const { result } = JSON.parse(text);
  return { status, result, said: result?.content?.[0].text };
}

export const ERAS = ["legacy", "modern"];

/** The official client. With `onForm`, it says that it can elicit. */
export async function official(
  url: string,
  era: string,
  { headers, onForm }: { headers?: Loose; onForm?(form: Loose): Loose } = {},
) {
  const versionNegotiation = era === "modern" ? ({ mode: "auto" } as const) : undefined;
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: onForm ? { elicitation: {} } : {}, versionNegotiation },
  );
  if (onForm) client.setRequestHandler("elicitation/create", ({ params }) => onForm(params) as never);
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  onTestFinished(() => client.close());
  return client;
}
