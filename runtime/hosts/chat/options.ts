/** What `chatHandler` can be given. */
import { checkNames } from "../../base/check-names.ts";
import { wrongOption } from "../../errors/runs.ts";
import type { PendingCall } from "../../loop/state.ts";
import type { ChatPending } from "./conversation.ts";
import type { ChatStore } from "./store.ts";

/** Whose chat it is, and the `deps` of its runs. With no `user`, the request is refused. */
export type ChatIdentity<Deps = unknown> = { user: string | null | undefined } & (undefined extends Deps
  ? { deps?: Deps }
  : { deps: Deps });

type Authenticated<Deps> = ChatIdentity<Deps> | false | null | undefined;

/** The options of `chatHandler`. */
export interface ChatOptions<Deps = unknown> {
  /** Says who sent a request, or gives `false` to refuse it. It must leave the body unread. */
  auth(request: Request): Authenticated<Deps> | Promise<Authenticated<Deps>>;
  /** A Keyv store, for which the Agent needs `claims`, or the path of a folder. By default, a private folder. */
  store?: ChatStore | string | undefined;
  /** Whether the chat's own user may answer a paused call. If not, only `chat.answer` can. By default they may. */
  mayAnswer?(question: { user: string; deps: Deps; call: PendingCall }): boolean | Promise<boolean>;
  /** Called when a turn has been saved with calls that wait, as to tell the staff who must answer them. */
  onPause?(chat: { user: string; id: string; pending: ChatPending[] }): unknown;
  /** The AI SDK version of the page. Only 7 can remove the text of a request that was tried again. 6 by default. */
  aiSdk?: 6 | 7 | undefined;
  /** The largest body that is read. 32 MB by default. */
  maxBodyBytes?: number | undefined;
  /** Gets each error that is kept from the client. By default it is written to stderr. */
  onError?(error: unknown): void;
  /** Keeps a serverless function alive while a turn runs, such as `after` from `next/server`. */
  waitUntil?(work: Promise<unknown>): void;
}

const CALLBACKS = ["mayAnswer", "onPause", "onError", "waitUntil"] as const;

export function checkOptions(options: ChatOptions): void {
  checkNames("chatHandler()", options, ["auth", "store", "aiSdk", "maxBodyBytes", ...CALLBACKS]);
  const { auth, store, aiSdk = 6, maxBodyBytes = 1 } = options;
  if (typeof auth !== "function") throw wrongOption("auth", "a function from a request to { user, deps } or false");
  for (const name of CALLBACKS) {
    if (options[name] !== undefined && typeof options[name] !== "function") throw wrongOption(name, "a function");
  }
  const isKeyv = ["get", "set", "delete"].every((name) => typeof Object(store)[name] === "function");
  const isPath = typeof store === "string" && store !== "" && !store.includes("://");
  if (store !== undefined && !isKeyv && !isPath) throw wrongOption("store", "a Keyv store, or the path of a folder");
  if (aiSdk !== 6 && aiSdk !== 7) throw wrongOption("aiSdk", "6 or 7");
  if (!(maxBodyBytes >= 1)) throw wrongOption("maxBodyBytes", "1 or more");
}
