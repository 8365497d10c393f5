/** The errors of `toolwright/chat`. A client may read the message of each code in `STATUS_OF`, and of no other. */
import { fault, type ToolwrightError } from "./classes.ts";
import type { ErrorCode } from "./codes.ts";

export const STATUS_OF: Partial<Record<ErrorCode, number>> = {
  "invalid-request": 400,
  "invalid-answer": 400,
  "invalid-attachment": 400,
  "not-signed-in": 401,
  "not-allowed": 403,
  "no-route": 404,
  "not-pending": 409,
  "chat-busy": 409,
  "too-large": 413,
  "not-json": 415,
  "store-failed": 503,
};

export const storeNeedsClaims = (): ToolwrightError =>
  fault(
    "invalid-option",
    'A chat "store" needs an Agent with "claims". A store cannot decide which of two servers came first, so both ' +
      "could run one call. With Redis, pass the Agent " +
      'claims: { claim: async (key) => (await redis.set(key, "1", { NX: true })) === "OK" }.',
  );

export const noChatFolder = (): ToolwrightError =>
  fault("invalid-option", 'This platform has no folder to keep chats in. Pass chatHandler a "store".');

export const userNotText = (): ToolwrightError =>
  fault("invalid-option", 'The "user" of a chat must be text that is not empty, such as String(account.id).');

export const notSignedIn = (): ToolwrightError => fault("not-signed-in", "Sign in to use this chat.");

export const noRoute = (): ToolwrightError =>
  fault("no-route", "A chat takes POST, GET /:id, GET /:id/stream, POST /:id/stop and DELETE /:id.");

export const notJson = (): ToolwrightError => fault("not-json", "Send the header content-type: application/json.");

export const invalidChatId = (): ToolwrightError =>
  fault("invalid-request", 'A chat id has 1 to 128 letters, digits, "-" and "_", and is not "stream" or "stop".');

export const malformedBody = (): ToolwrightError => fault("invalid-request", "The body is not JSON.");

export const emptyBody = (): ToolwrightError =>
  fault("invalid-request", "The body is empty. If the server has a body parser, mount the chat before it.");

export const noMessage = (): ToolwrightError =>
  fault(
    "invalid-request",
    'The last of "messages" must have an "id" and "parts", and be from the user or hold answers to the assistant.',
  );

export const emptyMessage = (): ToolwrightError => fault("invalid-request", "The message has no text and no file.");

export const fileNotInline = (): ToolwrightError =>
  fault("invalid-request", "Send each file as a base64 data: URL. The server fetches no address for a client.");

export const answerTooDeep = (limit: number): ToolwrightError =>
  fault("invalid-request", `An answer may be nested at most ${limit} levels deep.`);

export const bodyTooLarge = (limit: number): ToolwrightError =>
  fault("too-large", `The body has more than ${limit} bytes. Send only the last message, or smaller files.`);

export const textTooLong = (limit: number): ToolwrightError =>
  fault("too-large", `A message may have at most ${limit} characters of text.`);

export const mayNotAnswer = (tool: string): ToolwrightError =>
  fault("not-allowed", `Someone else must answer this call of "${tool}".`);

export const nothingToAnswer = (): ToolwrightError =>
  fault("not-pending", "That call no longer waits for an answer. Load the chat again.");

export const chatBusy = (): ToolwrightError =>
  fault("chat-busy", "This chat is still busy with another turn. Stop that turn, or try again later.");

export const storeFailed = (cause: unknown): ToolwrightError =>
  fault("store-failed", "The chat could not be read or saved. Try again.", { cause });

export const recordMissing = (key: string): ToolwrightError =>
  storeFailed(`The store does not have "${key}". It has failed, or has dropped the key. It must not expire chats.`);

export const newerChat = (version: unknown): ToolwrightError =>
  fault("unknown-version", `This chat has format ${version}. Upgrade toolwright to read it.`);
