/** A user's message in its three forms: a Task for the Agent, the stored `Message`, and what the page shows. */
import { Task } from "../../agent/task.ts";
import type { FilePart, Message } from "../../model/messages.ts";
import { fromBase64, toBase64 } from "../../spec/base64.ts";
import type { ChatMessage } from "./ui-message.ts";

/** A Task needs words, and a message may have only files. */
const ONLY_FILES = "(This message has only attachments.)";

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
