/** The least client that can drive an MCP server, so that the server is what is measured. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

export interface Result {
  tools?: object[];
  content?: { text: string }[];
  structuredContent?: object;
}

export interface Peer {
  ask(method: string, params?: { name?: string; [key: string]: unknown }): Promise<Result>;
  close(): Promise<unknown>;
}

function start(program: string, transport: string) {
  const child = spawn(process.execPath, [program, transport], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const close = (): Promise<unknown> => (child.kill() ? exited : Promise.resolve());
  return { child, exited, close, lines: createInterface({ input: child.stdout }) };
}

/** On the 2025 protocol, which is what clients open with over stdio. */
export async function overStdio(program: string): Promise<Peer> {
  const { child, exited, close, lines } = start(program, "stdio");
  const waiting = new Map<number, (result: Result) => void>();
  const send = (message: object): boolean => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  lines.on("line", (line) => {
    const { id, result } = JSON.parse(line);
    waiting.get(id)?.(result ?? {});
    waiting.delete(id);
  });
  exited.then(() => {
    for (const resolve of waiting.values()) resolve({});
  });
  let id = 0;
  const ask: Peer["ask"] = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++id, resolve);
      send({ id, method, params });
    });
  const clientInfo = { name: "bench", version: "1" };
  await ask("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  return { ask, close };
}

/** On the 2026 protocol, which has no sessions. */
export async function overHttp(program: string): Promise<Peer> {
  const { exited, close, lines } = start(program, "http");
  const [url] = await Promise.race([once(lines, "line"), exited]);
  const agent = new Agent({ keepAlive: true });
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const ask: Peer["ask"] = async (method, params) => {
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": method,
      "mcp-name": params?.name ?? "",
    };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } });
    const [response] = await once(request(url, { method: "POST", agent, headers }).end(body), "response");
    return JSON.parse(await text(response)).result ?? {};
  };
  return { ask, close };
}
