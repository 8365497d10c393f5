/** `chatHandler`: an Agent behind the AI SDK's `useChat`, as one function from a web `Request` to a `Response`. */
import { type Agent, PARTS } from "../../agent/agent.ts";
import type { LastParameter } from "../../agent/options.ts";
import type { AgentParts } from "../../agent/setup.ts";
import { sha256 } from "../../base/sha256.ts";
import type { Answers } from "../../call/step.ts";
import { notSignedIn, STATUS_OF, storeFailed, storeNeedsClaims, userNotText } from "../../errors/chat.ts";
import { ToolwrightError } from "../../errors/classes.ts";
import type { ErrorCode } from "../../errors/codes.ts";
import { wrongOption } from "../../errors/runs.ts";
import { type Claims, customLedger } from "../../policies/claims.ts";
import { DEFINITION } from "../../tools/definition.ts";
import { hasAfterHook } from "../progress.ts";
import { Chat } from "./chat.ts";
import { ClientStream } from "./client-stream.ts";
import { type ChatView, pendingOf } from "./conversation.ts";
import { folderStore } from "./folder.ts";
import { ChatLog } from "./log.ts";
import { type ChatIdentity, type ChatOptions, checkOptions } from "./options.ts";
import { checkChatId, readPost, refuseCrossSitePost, routeOf } from "./request.ts";
import { KEY_PREFIX, Records } from "./store.ts";

/** Serves POST, GET and DELETE, wherever it is mounted. It never rejects. */
export interface ChatHandler<Deps = unknown> {
  /** On Cloudflare Workers, the third argument is the context that keeps a turn alive. */
  (request: Request, ...platform: unknown[]): Promise<Response>;
  /** A user's chat, as `GET …/:id` gives it. */
  read(user: string, id: string): Promise<ChatView>;
  /** Answers pending calls by their `id`, whatever `mayAnswer` says. Gives the chat once that turn has ended. */
  answer(
    user: string,
    id: string,
    answers: Answers,
    ...options: LastParameter<Deps, { deps: Deps }>
  ): Promise<ChatView>;
}

const PRIVATE = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

const noContent = (): Response => new Response(null, { status: 204, headers: PRIVATE });

/** `given` with a time limit. To a client, claims that fail are a store that fails. */
function turnClaims(given: Claims): Claims {
  const ledger = customLedger(given);
  return { claim: (key) => ledger.claim(key).catch((cause) => Promise.reject(storeFailed(cause))) };
}

function openStore(store: ChatOptions["store"], agentClaims: Claims | undefined): { records: Records; claims: Claims } {
  if (typeof store !== "object") {
    const folder = folderStore(store);
    return { records: new Records(folder, { hidesFailures: false }), claims: turnClaims(folder) };
  }
  if (!agentClaims) throw storeNeedsClaims();
  return { records: new Records(store, { hidesFailures: true }), claims: turnClaims(agentClaims) };
}

function showsProgress({ tools, settings }: AgentParts, name: string): boolean {
  const tool = tools.find((each) => each.name === name);
  return !!tool && !hasAfterHook(tool[DEFINITION], settings);
}

class ChatServer {
  readonly #agent: Agent;
  readonly #options: ChatOptions;
  readonly #store: ReturnType<typeof openStore>;

  constructor(agent: Agent, options: ChatOptions) {
    if (!(PARTS in Object(agent))) throw wrongOption("agent", "an Agent");
    checkOptions(options);
    this.#agent = agent;
    this.#options = options;
    this.#store = openStore(options.store, this.#parts.settings.claims);
  }

  async handle(request: Request, context: unknown): Promise<Response> {
    try {
      return await this.#route(request, context);
    } catch (error) {
      const status = (error instanceof ToolwrightError && STATUS_OF[error.code as ErrorCode]) || 500;
      if (status >= 500) this.#report(error);
      // `useChat` makes the text the message of its `error`.
      return new Response(status === 500 ? "The server failed." : (error as Error).message, {
        status,
        headers: PRIVATE,
      });
    }
  }

  async open({ user, deps }: ChatIdentity, id: string, context?: unknown): Promise<Chat> {
    if (typeof user !== "string" || !user) throw userNotText();
    const { records, claims } = this.#store;
    const { mayAnswer, onPause, waitUntil } = this.#options;
    const hash = await sha256(JSON.stringify([user, checkChatId(id)]));
    return new Chat({
      agent: this.#agent,
      deps,
      log: new ChatLog(records, claims, `${KEY_PREFIX}:${hash}`),
      mayAnswer: async (call) => !mayAnswer || (await mayAnswer({ user, deps, call: structuredClone(call) })) === true,
      onPause: async (questions) => onPause?.({ user, id, pending: structuredClone(questions.map(pendingOf)) }),
      showsProgress: (tool) => showsProgress(this.#parts, tool),
      report: this.#report,
      waitUntil: (work) => (waitUntil ? waitUntil(work) : Object(context).waitUntil?.(work)),
    });
  }

  async #route(request: Request, context: unknown): Promise<Response> {
    const { auth, aiSdk, maxBodyBytes } = this.#options;
    const identity = await auth(request);
    if (!identity || identity.user == null || identity.user === "") throw notSignedIn();
    const route = routeOf(request);
    if (request.method === "POST") refuseCrossSitePost(request, route.action === "post");

    if (route.action === "post") {
      const { id, posted } = await readPost(request, maxBodyBytes);
      const chat = await this.open(identity, id, context);
      const client = new ClientStream(aiSdk);
      await chat.post(posted, client);
      return client.response();
    }
    const chat = await this.open(identity, route.id, context);
    if (route.action === "read") return Response.json(await chat.readForPage(), { headers: PRIVATE });
    if (route.action === "rejoin") {
      const client = new ClientStream(aiSdk);
      return (await chat.rejoin(client)) ? client.response() : noContent();
    }
    await chat[route.action]();
    return noContent();
  }

  get #parts(): AgentParts {
    return Reflect.get(this.#agent, PARTS);
  }

  readonly #report = (error: unknown): void => {
    const { onError = (each) => console.error("toolwright: a chat failed.", each) } = this.#options;
    // A turn must still be saved if its error cannot be logged.
    (async () => onError(error))().catch(console.error);
  };
}

/** Serves `agent` to the AI SDK's `useChat`. The conversation stays on the server, by user and chat id. */
export function chatHandler<Deps>(agent: Agent<Deps>, options: ChatOptions<NoInfer<Deps>>): ChatHandler<Deps> {
  const server = new ChatServer(agent as Agent, { ...options } as ChatOptions);
  const handle = (request: Request, ...platform: unknown[]): Promise<Response> => server.handle(request, platform[1]);
  return Object.assign(handle, {
    read: async (user: string, id: string) => (await server.open({ user }, id)).read(),
    async answer(user: string, id: string, answers: Answers, options?: { deps?: unknown }) {
      const chat = await server.open({ user, deps: options?.deps }, id);
      await chat.answerFromServer(answers);
      return chat.read();
    },
  });
}
