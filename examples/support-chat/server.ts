/** A support chat over HTTP. A process remembers nothing, so any of them can serve any request. See README.md. */
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { type FailedRun, type Run, RunError, type RunEvent, schemaOf } from "toolwright";
import { agent } from "./desk.js";
import { HttpError, readBody, requireToken } from "./http.js";
import { type Chat, loadChat, lockChat, saveChat } from "./store.js";

const staffToken = process.env.STAFF_TOKEN ?? "";
if (!staffToken) throw new Error("Set STAFF_TOKEN to the secret with which staff approve refunds.");

const NEW_CHAT = schemaOf<{ email: string }>();
const MESSAGE = schemaOf<{ /** @minLength 1 */ text: string }>();
const ANSWER = schemaOf<{ id: string; answer: { approve: true } | { deny: string } }>();

const send = (response: ServerResponse, line: object): boolean => response.write(`${JSON.stringify(line)}\n`);

type Events = AsyncIterable<RunEvent>;

async function takeMessage(request: IncomingMessage, { email, messages, pending }: Chat): Promise<Events> {
  const { text } = await readBody(request, MESSAGE);
  if (pending.length > 0) throw new HttpError(409, "A refund is waiting for approval.");
  return agent.stream(text, { deps: { email }, history: messages });
}

async function takeAnswer(request: IncomingMessage, { email, state, pending }: Chat): Promise<Events> {
  requireToken(request, staffToken);
  const { id, answer } = await readBody(request, ANSWER);
  if (!state || !pending.some((call) => call.id === id)) throw new HttpError(409, "That call is not pending.");
  return agent.resumeStream(state, { [id]: answer }, { deps: { email } });
}

/** Streams a run and saves it. It goes on if the client leaves, and a failed run is saved too: it may have refunded. */
async function relay(events: Events, id: string, email: string, response: ServerResponse): Promise<object> {
  let run: Run | FailedRun | undefined;
  try {
    for await (const event of events) {
      if (event.type === "text" || event.type === "retry") send(response, event);
      else if (event.type === "end") run = event.run;
    }
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    console.error(error);
    run = error.run;
  }
  const { status, messages, pending, state } = run as Run | FailedRun;
  await saveChat(id, { email, messages, pending, ...(pending.length > 0 && { state }) });
  return { type: "end", status, pending };
}

/** Gives the last line of the response. */
async function route(request: IncomingMessage, response: ServerResponse): Promise<object> {
  const line = `${request.method} ${request.url}`;
  if (line === "POST /chats") {
    // A real shop takes the customer from its sign-in.
    const { email } = await readBody(request, NEW_CHAT);
    const id = crypto.randomUUID();
    await saveChat(id, { email, messages: [], pending: [] });
    return { id };
  }
  const [, id, action] = /^POST \/chats\/([\da-f-]{36})\/(messages|answers)$/.exec(line) ?? [];
  if (!id) throw new HttpError(404, "There is no such route.");
  const unlock = await lockChat(id);
  if (!unlock) throw new HttpError(409, "This chat is busy with another request.");
  try {
    const chat = await loadChat(id);
    if (!chat) throw new HttpError(404, "There is no such chat.");
    return await relay(
      await (action === "messages" ? takeMessage : takeAnswer)(request, chat),
      id,
      chat.email,
      response,
    );
  } finally {
    await unlock();
  }
}

const server = createServer(async (request, response) => {
  response.setHeader("content-type", "application/x-ndjson");
  try {
    send(response, await route(request, response));
  } catch (error) {
    if (!(error instanceof HttpError)) console.error(error);
    const { status, message } = error instanceof HttpError ? error : new HttpError(500, "The server failed.");
    response.statusCode = status;
    send(response, { type: "error", message });
  }
  response.end();
});

server.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => {
  console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
// Requests that are under way finish, and unlock their chats.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => server.close());
