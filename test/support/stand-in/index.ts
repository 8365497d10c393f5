/** A stand-in for the Messages API: it plays a script on a loopback port, and refuses what the real one refuses. */
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Issued } from "./history-rules.ts";
import { judge, type Limits, type Refusal } from "./judge.ts";
import type { MessagesRequest } from "./request.ts";
import { type Script, toReply } from "./turns.ts";
import { sendError, sendReply } from "./wire.ts";

export { jpeg, png } from "./images.ts";
export { INVALID_KEY } from "./judge.ts";
export { type Block, type MessagesRequest, textOf, toolResults } from "./request.ts";
export type { Reply, Responder, Script, Turn } from "./turns.ts";
export {
  fallbackBlock,
  incomplete,
  rawToolCall,
  redactedThinking,
  serverToolCall,
  thinking,
  toolCall,
} from "./turns.ts";

export interface StandIn {
  url: string;
  /** For the SDK's client, or for `anthropic(id, options)`. */
  options: { baseURL: string; apiKey: string };
  /** For a child process. */
  env: { ANTHROPIC_BASE_URL: string; ANTHROPIC_API_KEY: string };
  /** The bodies of the accepted requests, in order. */
  requests: MessagesRequest[];
  /** The headers of each of `requests`. */
  headers: IncomingHttpHeaders[];
  /** Why each refused request was refused. Running past the script's end and a script that throws count too. */
  refusals: Refusal[];
  close(): Promise<void>;
}

/** A refused request uses up no turn. Pass `record: false` to keep `requests` and `headers` empty under load. */
export async function startStandIn(
  script: Script,
  { record = true, ...limits }: Limits & { record?: boolean } = {},
): Promise<StandIn> {
  const log: Pick<StandIn, "requests" | "headers" | "refusals"> = { requests: [], headers: [], refusals: [] };
  const issued: Issued = { paused: new Set(), thinking: new Map(), incomplete: new Set(), containers: new Map() };
  let accepted = 0;

  function refuse(response: ServerResponse, refusal: Refusal): void {
    log.refusals.push(refusal);
    sendError(response, refusal.status, refusal.message);
  }

  async function answer(http: IncomingMessage, body: string, response: ServerResponse): Promise<void> {
    const verdict = judge(http, body, issued, limits);
    if ("status" in verdict) return refuse(response, verdict);
    const index = accepted++;
    if (record) {
      log.requests.push(verdict.request);
      log.headers.push(http.headers);
    }
    const step = Array.isArray(script) ? script[index] : script;
    if (step === undefined) throw new Error(`it has no turn for request ${index + 1}`);
    const reply = toReply(typeof step === "function" ? await step(verdict.request, index) : step);
    if (reply.status) sendError(response, reply.status, reply.message ?? "Scripted fault", reply.retryAfter);
    else sendReply(response, reply, verdict.request, issued);
  }

  const server = createServer((http, response) => {
    const scriptFailed = (error: Error): void =>
      refuse(response, { status: 400, message: `The stand-in's script failed: ${error.message}` });
    text(http).then(
      (body) => answer(http, body, response).catch(scriptFailed),
      () => response.destroy(),
    );
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const apiKey = "stand-in-key";
  return {
    url,
    options: { baseURL: url, apiKey },
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: apiKey },
    ...log,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
