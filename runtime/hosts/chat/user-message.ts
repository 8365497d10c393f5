/** A user's message in its three forms: a Task for the Agent, the stored `Message`, and what the page shows. */
import type { RunError } from "../../agent/run-error.ts";
import { Task } from "../../agent/task.ts";
import type { FilePart, Message } from "../../model/messages.ts";
import { fromBase64, toBase64 } from "../../spec/base64.ts";
import type { ChatMessage } from "./ui-message.ts";

/** A Task needs words, and a message may have only files. */
const ONLY_FILES = "(This message has only attachments.)";

const REFUSED = "(A message that was refused is left out here.)";
const FILES_REFUSED = "(The attachments of this message could not be sent.)";

export const taskFrom = (text: string, attachments: Blob[]): Task =>
  new Task({ description: text.trim() ? text : ONLY_FILES, attachments });

const filesIn = ({ content }: Message): FilePart[] => content.filter((part) => part.type === "file");

const textIn = ({ content }: Message): string => content.find((part) => part.type === "text")?.text ?? "";

const isText = ({ mediaType }: FilePart): boolean => mediaType === "text/plain";

/** The Task that `message` was made from. */
export function taskAgain(message: Message): Task {
  const files = filesIn(message).map((file) => {
    return new File([isText(file) ? file.data : fromBase64(file.data)], file.name ?? "");
  });
  return taskFrom(textIn(message), files);
}

/**
 * What the model keeps of a message that its first request failed on. A file or a text that the provider will not take
 * would otherwise fail every later turn. The page still has the whole message, and regenerating sends it again.
 */
export function withoutRefusedParts(message: Message, { code, cause }: RunError): Message {
  const mayBeAFile = code === "context-overflow" || (code === "model-failed" && !Object(cause).outage);
  if (code === "refused") return { role: "user", content: [{ type: "text", text: REFUSED }] };
  if (!mayBeAFile || filesIn(message).length === 0) return message;
  return { role: "user", content: [{ type: "text", text: `${FILES_REFUSED}\n\n${textIn(message)}` }] };
}

export function shownMessage(id: string, message: Message): ChatMessage {
  const parts: ChatMessage["parts"] = filesIn(message).map((file) => {
    const data = isText(file) ? toBase64(new TextEncoder().encode(file.data)) : file.data;
    return {
      type: "file",
      mediaType: file.mediaType,
      url: `data:${file.mediaType};base64,${data}`,
      filename: file.name,
    };
  });
  const text = textIn(message);
  if (text !== ONLY_FILES) parts.push({ type: "text", text });
  return { id, role: "user", parts };
}
