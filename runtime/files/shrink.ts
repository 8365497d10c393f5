/** Chooses what gives way in a request that has files, or that is near its limit on bytes. */
import { ToolwrightError } from "../errors/classes.ts";
import { attachmentPastLimit } from "../errors/models.ts";
import type { Message } from "../model/messages.ts";
import type { RequestLimits } from "./limits.ts";
import { type Load, weigh, withNotes } from "./loads.ts";

const LARGE_SIDE = 2000;
const NO_ROOM = "the request has no room for it";
const ABOUT_A_FILE = /\b(images?|image_url|pdf|media.?type|mime.?type)\b/i;

/** Files that a provider refused although they had passed our check, such as a damaged image or a locked PDF. */
const refused = new WeakSet<Load>();

const isImage = (load: Load): boolean => !!load.facts?.mediaType.startsWith("image/");

/** The totals of a request, as its messages are added and its loads give way. */
class Totals {
  readonly #limits: RequestLimits;
  bytes = 0;
  #images = 0;
  #largeImages = 0;

  constructor(limits: RequestLimits) {
    this.#limits = limits;
  }

  count(load: Load, change: 1 | -1): void {
    if (isImage(load)) this.#images += change;
    if ((load.facts?.longerSide ?? 0) > LARGE_SIDE) this.#largeImages += change;
  }

  /** Each of these two takes the share of the limit to compare with. */
  hasTooManyBytes(share: number): boolean {
    return this.bytes > this.#limits.bytes * share;
  }

  hasTooManyImages(share: number): boolean {
    const { images, imagesIfLarge = images } = this.#limits;
    return this.#images > (this.#largeImages > 0 ? imagesIfLarge : images) * share;
  }
}

function problemOf(load: Load, { imageLength = Infinity }: RequestLimits): string | undefined {
  const isTooLarge = isImage(load) && "data" in load.source && load.source.data.length > imageLength;
  return load.facts?.problem ?? (isTooLarge ? "it is too large for this provider" : undefined);
}

/**
 * What is left out, and why. The choice is made message by message, as if the conversation were growing, so every later
 * request makes it again, in any process. Once a limit is passed, the oldest loads give way until half of it is free.
 * The start of the request, and so the prompt cache, then holds for many steps.
 */
function choose(messages: readonly Message[], limits: RequestLimits, suspects: readonly Load[]): Map<Load, string> {
  const reasons = new Map<Load, string>();
  const totals = new Totals(limits);
  const held = new Set<Load>();

  function leaveOut(load: Load, reason: string): void {
    reasons.set(load, reason);
    held.delete(load);
    totals.bytes -= load.saving;
    totals.count(load, -1);
  }

  function makeRoom(isFull: (share: number) => boolean, helps: (load: Load) => boolean, newest: Load[]): void {
    if (!isFull(1)) return;
    for (const load of held) {
      // The newest have not been read yet, so they give way only as far as they must.
      if (!isFull(newest.includes(load) ? 1 : 0.5)) return;
      if (helps(load)) leaveOut(load, NO_ROOM);
    }
  }

  for (const message of messages) {
    const { bytes, loads } = weigh(message);
    totals.bytes += bytes;
    for (const load of loads) {
      held.add(load);
      totals.count(load, 1);
      const isRefused = refused.has(load) || suspects.includes(load);
      const problem = isRefused ? "the provider could not read it" : problemOf(load, limits);
      if (problem) leaveOut(load, problem);
    }
    makeRoom((share) => totals.hasTooManyImages(share), isImage, loads);
    makeRoom(
      (share) => totals.hasTooManyBytes(share),
      (load) => load.saving > 0,
      loads,
    );
  }
  return reasons;
}

function shrink(messages: readonly Message[], limits: RequestLimits, suspects: readonly Load[]): Message[] {
  const reasons = choose(messages, limits, suspects);
  // An answer to a task whose attachment the model never saw would be a wrong one.
  for (const [index, load] of weigh(messages.at(-1) as Message).loads.entries()) {
    const reason = load.isAttachment && reasons.get(load);
    if (reason) throw attachmentPastLimit(JSON.stringify(Reflect.get(load.source, "name") ?? index), reason);
  }
  return messages.map((message) => withNotes(message, reasons));
}

const isAboutAFile = (error: unknown): boolean =>
  error instanceof ToolwrightError &&
  error.code === "model-failed" &&
  !error.outage &&
  ABOUT_A_FILE.test(Object(error.cause).message);

/** The files to do without, in turn: the newest, all the earlier ones, and both. A new task's attachments stay. */
function suspectsIn(messages: readonly Message[]): Load[][] {
  const lastUser = messages.findLast(({ role }) => role === "user");
  const groups = messages
    .filter((message) => message !== lastUser)
    .map((message) => weigh(message).loads.filter((load) => load.facts && !refused.has(load)))
    .filter((loads) => loads.length > 0);
  return groups.length > 1 ? [groups.slice(-1).flat(), groups.slice(0, -1).flat(), groups.flat()] : groups;
}

export async function sendShrunk<Reply>(
  messages: readonly Message[],
  limits: RequestLimits,
  send: (messages: readonly Message[]) => Promise<Reply>,
): Promise<Reply> {
  try {
    return await send(shrink(messages, limits, []));
  } catch (refusal) {
    if (!isAboutAFile(refusal)) throw refusal;
    for (const suspects of suspectsIn(messages)) {
      try {
        const reply = await send(shrink(messages, limits, suspects));
        for (const load of suspects) refused.add(load);
        return reply;
      } catch (error) {
        if (!isAboutAFile(error)) throw error;
      }
    }
    throw refusal;
  }
}
