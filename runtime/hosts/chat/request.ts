/** Reads a client's request. Of all that it says of the conversation, only a new message or answers are taken. */
import type { Task } from "../../agent/task.ts";
import { canonicalJson } from "../../base/plain-json.ts";
import {
  answerTooDeep,
  bodyTooLarge,
  emptyBody,
  emptyMessage,
  fileNotInline,
  invalidChatId,
  malformedBody,
  noMessage,
  noRoute,
  notJson,
  textTooLong,
} from "../../errors/chat.ts";
import { fromBase64 } from "../../spec/base64.ts";
import type { Answer } from "../../tools/types.ts";
import type { Question } from "./format.ts";
import { taskFrom } from "./user-message.ts";

const DEFAULT_BODY_BYTES = 32_000_000;
/** A message that fills the model's window would make every later turn of its chat fail. */
const MAX_TEXT_CHARS = 200_000;
const MAX_DEPTH = 64;
const MAX_ID_CHARS = 128;

type Fields = Record<string, unknown>;

export interface PostedMessage {
  kind: "message";
  id: string;
  task: Task;
  /** What to do if the chat already has a message with this id. */
  ifKnown: "replay" | "regenerate" | "edit";
}

export interface PostedAnswers {
  kind: "answers";
  replyId: string;
  /** The parts that the page has answered, by the id of the approval or else of the call. */
  parts: Map<string, Fields>;
}

export function checkChatId(id: unknown): string {
  const isValid = typeof id === "string" && id.length <= MAX_ID_CHARS && /^(?!(stream|stop)$)[\w-]+$/.test(id);
  if (!isValid) throw invalidChatId();
  return id;
}

/** The handler does not know where it is mounted, so it reads a path from its end. */
export function routeOf({ method, url }: Request): { action: "post" } | { action: ChatAction; id: string } {
  const [last, before] = new URL(url).pathname.split("/").filter(Boolean).reverse();
  if (method === "POST") return last === "stop" ? { action: "stop", id: checkChatId(before) } : { action: "post" };
  if (method === "GET" && last === "stream") return { action: "rejoin", id: checkChatId(before) };
  if (method === "GET") return { action: "read", id: checkChatId(last) };
  if (method === "DELETE") return { action: "delete", id: checkChatId(last) };
  throw noRoute();
}

type ChatAction = "read" | "rejoin" | "stop" | "delete";

/** A page of another site can post a form, or no body, with the user's cookies. It cannot post JSON unless allowed. */
export function refuseCrossSitePost({ headers }: Request, needsBody: boolean): void {
  const type = headers.get("content-type");
  if (/^application\/json\s*(;|$)/i.test(type ?? "")) return;
  const isFromElsewhere = /^(cross|same)-site$/.test(headers.get("sec-fetch-site") ?? "");
  if (needsBody || type !== null || isFromElsewhere) throw notJson();
}

async function readJson(request: Request, limit: number): Promise<unknown> {
  if (Number(request.headers.get("content-length")) > limit) throw bodyTooLarge(limit);
  if (request.bodyUsed) throw emptyBody();
  const decoder = new TextDecoder();
  let text = "";
  let size = 0;
  try {
    for await (const bytes of request.body ?? []) {
      size += bytes.length;
      if (size > limit) break;
      text += decoder.decode(bytes, { stream: true });
    }
  } catch {
    // The client left before it had sent all.
    throw malformedBody();
  }
  if (size > limit) throw bodyTooLarge(limit);
  if (size === 0) throw emptyBody();
  try {
    return JSON.parse(text + decoder.decode());
  } catch {
    throw malformedBody();
  }
}

function fileOf({ url, filename }: Fields): File {
  const [header] = /^data:[^,]*;base64,/.exec(typeof url === "string" ? url : "") ?? [];
  if (!header) throw fileNotInline();
  try {
    return new File([fromBase64((url as string).slice(header.length))], typeof filename === "string" ? filename : "");
  } catch {
    throw fileNotInline();
  }
}

function taskIn(parts: Fields[]): Task {
  const texts = parts.filter(({ type, text }) => type === "text" && typeof text === "string");
  const text = texts.map((part) => part.text).join("\n\n");
  if (text.length > MAX_TEXT_CHARS) throw textTooLong(MAX_TEXT_CHARS);
  const files = parts.filter(({ type }) => type === "file").map(fileOf);
  if (!text.trim() && files.length === 0) throw emptyMessage();
  return taskFrom(text, files);
}

function checkDepth(value: unknown, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_DEPTH) throw answerTooDeep(MAX_DEPTH);
  for (const child of Object.values(value)) checkDepth(child, depth + 1);
}

function answeredIn(parts: Fields[]): PostedAnswers["parts"] {
  const answered: PostedAnswers["parts"] = new Map();
  for (const part of parts) {
    const isApproval = part.state === "approval-responded";
    const isOutput = (part.state === "output-available" || part.state === "output-error") && !part.providerExecuted;
    const id = isApproval ? Object(part.approval).id : part.toolCallId;
    if (typeof id !== "string" || !(isApproval || isOutput)) continue;
    checkDepth(part);
    answered.set(id, part);
  }
  return answered;
}

/** The body that `useChat` posts. It may have only the last message, as `messages` or as `message`. */
export async function readPost(
  request: Request,
  limit = DEFAULT_BODY_BYTES,
): Promise<{ id: string; posted: PostedMessage | PostedAnswers }> {
  const body: Fields = Object(await readJson(request, limit));
  const chatId = checkChatId(body.id);
  const { id, role, parts: given }: Fields = Object(Array.isArray(body.messages) ? body.messages.at(-1) : body.message);
  if (typeof id !== "string" || !id || id.length > MAX_ID_CHARS || !Array.isArray(given)) throw noMessage();
  const parts: Fields[] = given.map(Object);
  if (role === "assistant") return { id: chatId, posted: { kind: "answers", replyId: id, parts: answeredIn(parts) } };
  if (role !== "user") throw noMessage();
  const ifSubmitted = body.messageId === id ? "edit" : "replay";
  const ifKnown = body.trigger === "regenerate-message" ? "regenerate" : ifSubmitted;
  return { id: chatId, posted: { kind: "message", id, task: taskIn(parts), ifKnown } };
}

const textOr = (value: unknown, otherwise: string): string => (typeof value === "string" && value ? value : otherwise);

/** The page's answer to `question`. An output never stands in for an approval, nor for a call that has changed since. */
export function answerTo({ id, call }: Question, { parts }: PostedAnswers): Answer | undefined {
  if (call.kind === "confirmation") {
    const part = parts.get(id);
    const { approved, reason }: Fields = Object(part?.state === "approval-responded" && part.approval);
    if (typeof approved !== "boolean") return undefined;
    return approved ? { approve: true } : { deny: textOr(reason, "") };
  }
  const part = parts.get(call.id);
  if (!part || canonicalJson(part.input) !== canonicalJson(call.args)) return undefined;
  if (part.state === "output-available") {
    return call.kind === "input" ? { input: part.output as Fields } : { result: part.output };
  }
  if (part.state !== "output-error") return undefined;
  return call.kind === "input" ? { deny: textOr(part.errorText, "") } : { error: textOr(part.errorText, "It failed.") };
}
