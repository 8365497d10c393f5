/** The default store: owner-only files, in a folder for each chat. The processes of one machine can share it. */
import { checksum } from "../../base/checksum.ts";
import { noChatFolder } from "../../errors/chat.ts";
import { type Claims, stateFolder } from "../../policies/claims.ts";
import type { ChatStore } from "./store.ts";

function unless(code: string): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (error.code !== code) throw error;
    return undefined;
  };
}

/** Node's modules are not imported, so that a bundle for the edge still builds. */
export function folderStore(given: string | undefined): ChatStore & Claims {
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  // The files of workerd last for one request.
  if (!files || Object(globalThis).navigator?.userAgent === "Cloudflare-Workers") throw noChatFolder();
  const { basename, dirname, join, resolve } = process.getBuiltinModule("node:path");
  // Two programs on one machine may well have the same names for users and chats.
  const ownName = (): string => `${basename(process.cwd())}-${checksum("", process.cwd())}`;
  const root = given === undefined ? join(stateFolder(), "chats", ownName()) : resolve(given);

  function pathOf(key: string): string {
    const [, chat = "", ...rest] = key.split(":");
    return join(root, chat, ["record", ...rest].join("-"));
  }

  /** A turn's records have one writer, so `delete` can find a draft that a crash left. The others hold no content. */
  const draftOf = (key: string): string => `${pathOf(key)}.${/:\d+$/.test(key) ? "draft" : crypto.randomUUID()}`;

  async function create(path: string, text: string, flag: "w" | "wx"): Promise<true> {
    const write = (): Promise<true> => files.writeFile(path, text, { flag, mode: 0o600, flush: true }).then(() => true);
    if (await write().catch(unless("ENOENT"))) return true;
    await files.mkdir(dirname(path), { recursive: true, mode: 0o700 });
    return write();
  }

  return {
    get: (key) => files.readFile(pathOf(key), "utf8").catch(unless("ENOENT")),
    async set(key, text) {
      const draft = draftOf(key);
      await create(draft, text, "w");
      await files.rename(draft, pathOf(key));
    },
    delete: (key) => Promise.all([pathOf(key), draftOf(key)].map((path) => files.rm(path, { force: true }))),
    claim: async (key) => (await create(pathOf(key), "", "wx").catch(unless("EEXIST"))) ?? false,
  };
}
