/** What every server process shares. Files stand in for your database. */
import { mkdir, readdir, readFile, rename, rmdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Message, PendingCall, RunState } from "toolwright";

export interface Chat {
  email: string;
  messages: Message[];
  pending: PendingCall[];
  /** Kept while a call is pending. It never leaves the server. */
  state?: RunState;
}

async function folderOf(...names: string[]): Promise<string> {
  const folder = join(process.env.DATA_DIR ?? "dist/support-chat-data", ...names);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** Turns one expected error code into `undefined`. */
const unless = (code: string) => (error: NodeJS.ErrnoException) => {
  if (error.code !== code) throw error;
};

export async function loadChat(id: string): Promise<Chat | undefined> {
  const text = await readFile(join(await folderOf("chats"), id), "utf8").catch(unless("ENOENT"));
  return text ? JSON.parse(text) : undefined;
}

export async function saveChat(id: string, chat: Chat): Promise<void> {
  const path = join(await folderOf("chats"), id);
  await writeFile(`${path}.draft`, JSON.stringify(chat));
  await rename(`${path}.draft`, path);
}

/** Gives a function that unlocks the chat, or nothing if another request has it. */
export async function lockChat(id: string): Promise<(() => Promise<void>) | undefined> {
  const path = join(await folderOf("locks"), id);
  const isOurs = await mkdir(path).then(() => true, unless("EEXIST"));
  return isOurs ? () => rmdir(path) : undefined;
}

/** A second refund with the same `key` replaces the first, so a repeat never pays twice. */
export async function recordRefund(orderId: string, key: string, cents: number): Promise<void> {
  await writeFile(join(await folderOf("refunds", orderId), encodeURIComponent(key)), String(cents));
}

export async function refundedCents(orderId: string): Promise<number> {
  const folder = await folderOf("refunds", orderId);
  const amounts = await Promise.all((await readdir(folder)).map((name) => readFile(join(folder, name), "utf8")));
  return amounts.reduce((sum, cents) => sum + Number(cents), 0);
}
