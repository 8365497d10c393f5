/** What a model may read of a value that a tool returned. */
import type { ResultFile } from "../model/messages.ts";
import type { Json, JsonSchema } from "../spec/spec.ts";
import { JsonWriter, jsonToText } from "./json.ts";
import { viewOf } from "./view.ts";

export const DEFAULT_RESULT_CHARS = 100_000;

/** The share of a cut text that comes from its start. The rest is its end, where a log has its error. */
const START_SHARE = 0.75;

/** The end of a call as a model may read it, whoever the provider is. Plain JSON. */
export interface ModelResult {
  isError: boolean;
  /** Never blank, and never a result that `showResult: true` keeps from the model. */
  text: string;
  files?: ResultFile[];
  /** With `showResult`: the whole result as text, for the user. Never send it to a model. */
  shown?: string;
}

/** A returned value, with what decides how much of it may be read. */
export interface Returned {
  value: unknown;
  /** The return type that it is cut to. */
  schema: JsonSchema | undefined;
  /** The tool's own instance. */
  owner: object | undefined;
}

/** If `live` is set, nothing of `json` may be passed on. */
export interface Written extends Pick<JsonWriter, "blobs" | "live" | "isCut"> {
  json: Json;
}

/** The value as JSON that is cut to its type, and whole if it has at most `room` characters. */
export function writeResult({ value, schema, owner }: Returned, room: number, fromEnd = false): Written {
  const writer = new JsonWriter({ room, fromEnd, owner });
  const json = writer.write(value, schema && viewOf(schema)) ?? null;
  return { json, blobs: writer.blobs, live: writer.live, isCut: writer.isCut };
}

function joinEnds(start: string, end: string, limit: number): string {
  const first = Math.ceil(limit * START_SHARE);
  const notice = `[Cut: only the first ${first} and the last ${limit - first} characters are shown.]`;
  return `${start.slice(0, first)}\n${notice}\n${end.slice(Math.max(0, end.length - (limit - first)))}`;
}

/** Providers refuse blank text, and half of a surrogate pair. */
const wellFormed = (text: string): string =>
  /\S/.test(text) ? text.replace(/\p{Cs}/gu, "\ufffd") : JSON.stringify(text);

/** Text that a provider accepts, with at most `limit` characters and a notice of any cut. */
export const sendable = (text: string, limit: number): string =>
  wellFormed(text.length > limit ? joinEnds(text, text, limit) : text);

/** The value as `sendable` text. Of a long one, only the start and the end are ever read. */
export function resultText(returned: Returned, limit: number): Pick<Written, "blobs" | "live"> & { text: string } {
  const start = writeResult(returned, limit);
  const text = jsonToText(start.json);
  if (!start.isCut) {
    // `JSON.stringify` has already made its text well formed.
    const isSendable = typeof start.json !== "string" && text.length <= limit;
    return { text: isSendable ? text : sendable(text, limit), blobs: start.blobs, live: start.live };
  }
  const end = writeResult(returned, limit * (1 - START_SHARE) + 1, true);
  return {
    text: wellFormed(joinEnds(text, jsonToText(end.json), limit)),
    blobs: start.blobs.concat(end.blobs.toReversed()),
    live: start.live ?? end.live,
  };
}
