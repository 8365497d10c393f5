/** Sends a client a reply that it has missed, and follows it through the store if some process is still writing it. */
import { sleep } from "../../base/abort.ts";
import type { ClientStream } from "./client-stream.ts";
import { type Exchange, UNKNOWN_TEXT } from "./conversation.ts";
import type { Question } from "./format.ts";
import { type ChatLog, isAlive, POLL_MS, type SavedTurn } from "./log.ts";
import type { Chunk, Ending, Reply } from "./ui-message.ts";

/** A client that has not seen what was withdrawn need not see it. */
function withoutWithdrawn(chunks: readonly Chunk[]): Chunk[] {
  const kept: Chunk[] = [];
  for (const chunk of chunks) {
    if (chunk.type === "reset-step") kept.length = kept.findLastIndex(({ type }) => type === "start-step") + 1;
    else kept.push(chunk);
  }
  return kept;
}

/** Sends the chunks of the exchange's turns, from the one at `from` on. */
export function replay({ reply, turns }: Exchange, open: readonly Question[], client: ClientStream, from = 0): void {
  const chunks = withoutWithdrawn(turns.slice(from).flatMap((turn) => turn.chunks));
  const asking = open.map(({ call }) =>
    chunks.findLast((chunk) => chunk.type === "tool-input-available" && chunk.toolCallId === call.id),
  );
  client.start(reply.message.id);
  for (const chunk of chunks) {
    // The page runs a call that it is asked for, so it must not be asked again for one that has its answer.
    const isSettled = chunk.type === "tool-input-available" && !asking.includes(chunk);
    client.send(isSettled ? { ...chunk, providerExecuted: true } : chunk);
  }
}

/** Sends what `turn` adds to `reply` from here on. Gives its ending, or nothing if the client has left. */
export async function follow(
  log: ChatLog,
  turn: SavedTurn,
  reply: Reply,
  client: ClientStream,
): Promise<Ending | undefined> {
  let record = turn.running;
  let entries = turn.entries.length;
  /** How many chunks after those entries have been sent. */
  let sent = record?.draft.length ?? 0;

  function send(chunks: readonly Chunk[]): void {
    for (const chunk of chunks) {
      reply.apply(chunk);
      client.send(chunk);
    }
  }

  while (client.isOpen) {
    await sleep(POLL_MS);
    // A read that fails in silence is not the end of the turn.
    record = (await log.findTurn(turn.number)) ?? record;
    for (const { chunks = [], ending } of await log.readEntries(turn.number, entries, record?.entries ?? entries)) {
      send(chunks.slice(sent));
      if (ending) return ending;
      entries++;
      sent = 0;
    }
    if (!record || !isAlive(record)) {
      send(reply.endAll(UNKNOWN_TEXT));
      return "interrupted";
    }
    send(record.draft.slice(sent));
    sent = record.draft.length;
  }
  return undefined;
}
