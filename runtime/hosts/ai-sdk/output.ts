/** Results on their way through the AI SDK, which stores them as JSON and sends them again on each turn. */
import type { ResultFile } from "../../model/messages.ts";
import type { ModelResult } from "../../results/result.ts";
import type { Json } from "../../spec/spec.ts";

const WITH_FILES = "toolwright-files";

/** All that the model may read and no more, since an app can send stored outputs on without asking the tool. */
export function toOutput({ text, files }: ModelResult, isText: boolean): unknown {
  if (files) return { type: WITH_FILES, text, files };
  try {
    return isText ? text : JSON.parse(text);
  } catch {
    return text;
  }
}

/** The form of AI SDK 6, which 7 still reads. */
const toFileItem = ({ mediaType, data }: ResultFile) =>
  ({ type: mediaType.startsWith("image/") ? "image-data" : "file-data", mediaType, data }) as const;

export function toModelOutput({ output }: { output: unknown }) {
  if (typeof output === "string") return { type: "text", value: output } as const;
  const { type, text, files } = Object(output);
  if (type !== WITH_FILES) return { type: "json" as const, value: (output ?? null) as Json };
  return {
    type: "content" as const,
    value: [{ type: "text" as const, text }, ...(files as ResultFile[]).map(toFileItem)],
  };
}
