/** Results that come in pieces: generators, streams and pagers. Loaded when a tool first returns one. */
import { tooManyYields } from "../errors/calls.ts";
import { toText } from "./json.ts";
import { hasMethod, isStream } from "./kinds.ts";

/** Yields are kept in case they turn out to be the result, so an endless generator must not fill the memory. */
const MAX_YIELDS = 1_000_000;

/** Where the pagers of common SDKs keep the items of a page. */
const ITEM_FIELDS = ["data", "items", "results", "page"];

const NOT_READ = "[The rest was not read.]";

type Source = Iterable<unknown> | AsyncIterable<unknown>;

/** Gets each piece as it comes. If it throws, the source is closed. */
type OnPiece = (piece: unknown) => void;

/** Runs a generator to its end: its return value, else its yields. */
async function drain(source: Source, onPiece: OnPiece): Promise<unknown> {
  let returned: unknown;
  async function* keepingReturn(): AsyncGenerator<unknown> {
    returned = yield* source;
  }
  const yields: unknown[] = [];
  for await (const value of keepingReturn()) {
    onPiece(value);
    yields.push(value);
    if (yields.length > MAX_YIELDS) throw tooManyYields(MAX_YIELDS);
  }
  return returned === undefined ? yields : returned;
}

/** A stream of text or bytes as text, and any other as a list. Either is closed once it has filled `limit`. */
async function readStream(source: Source, onPiece: OnPiece, limit: number): Promise<unknown> {
  const decoder = new TextDecoder();
  const pieces: unknown[] = [];
  let isText = isStream(source);
  let size = 0;
  for await (const chunk of source) {
    const isBytes = chunk instanceof Uint8Array;
    const piece = isBytes && isText ? decoder.decode(chunk, { stream: true }) : chunk;
    isText &&= typeof piece === "string";
    onPiece(piece);
    pieces.push(piece);
    size += toText(piece, limit).length || 1;
    if (size > limit) break;
  }
  const notice = size > limit ? [NOT_READ] : [];
  if (!isText) return [...pieces, ...notice];
  return [pieces.join("") + decoder.decode(), ...notice].join("\n");
}

/** The page that a pager already holds, without the client and the request that it holds too. */
function pageIn(pager: object): object | undefined {
  const field = ITEM_FIELDS.find((name) => Array.isArray(Reflect.get(pager, name)));
  if (field && (hasMethod(pager, "hasNextPage") || !hasMethod(pager, "getPaginatedItems"))) {
    const hasMore = hasMethod(pager, "hasNextPage") ? (pager as { hasNextPage(): unknown }).hasNextPage() : undefined;
    return { [field]: Reflect.get(pager, field), hasMore };
  }
  if (!hasMethod(pager, "getPaginatedItems")) return undefined;
  return { data: (pager as { getPaginatedItems(): unknown }).getPaginatedItems() };
}

async function firstOf(source: Source): Promise<unknown> {
  for await (const page of source) return page;
  return [];
}

/** For a pager whose return type shows only its items. */
function itemsOf(page: object): unknown[] {
  const [items, hasMore] = Object.values(page);
  return hasMore ? [...items, NOT_READ] : items;
}

/**
 * The value that `source` stands for. `limit` is how many characters of it a model can be sent, and `isList` says that
 * the return type promises a list.
 */
export function readSource(source: Source, onPiece: OnPiece, limit: number, isList: boolean): unknown {
  // A network's socket is no answer, and reading it would take data from its owner. A child process's output is one.
  const { remoteAddress, pending, readableEnded } = Object(source);
  if (remoteAddress || ("remoteAddress" in source && pending)) return source;
  // An HTTP client has read its response already, so the stream would pass for an empty answer.
  if (readableEnded) return source;
  if (isStream(source)) return readStream(source, onPiece, limit);
  if (hasMethod(source, "byPage")) return firstOf((source as unknown as { byPage(): Source }).byPage());
  const page = pageIn(source);
  if (page) return isList ? itemsOf(page) : page;
  return hasMethod(source, "next") ? drain(source, onPiece) : readStream(source, onPiece, limit);
}
