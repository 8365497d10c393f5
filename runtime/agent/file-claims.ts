/** Claims as exclusive files in the user's state folder, which every process of that user shares. */
import type { Claims } from "./options.ts";

interface FileStores {
  /** False if the folder cannot be written. */
  create(id: string): Promise<boolean>;
  open(id: string): Promise<Claims | undefined>;
}

/** Nothing where there is no file system. The modules are not imported, so that a bundle for the edge still builds. */
export function fileStores(): FileStores | undefined {
  const node = globalThis.process;
  const files = node?.getBuiltinModule?.("node:fs/promises");
  if (!files) return undefined;
  const { isAbsolute, join } = node.getBuiltinModule("node:path");

  function folderOf(id: string): string {
    const chosen = node.env.XDG_STATE_HOME || node.env.LOCALAPPDATA || "";
    const base = isAbsolute(chosen) ? chosen : join(node.getBuiltinModule("node:os").homedir(), ".local", "state");
    return join(base, "toolwright", "claims", id);
  }

  async function claim(folder: string, key: string): Promise<boolean> {
    const name = node.getBuiltinModule("node:crypto").createHash("sha256").update(key).digest("hex");
    try {
      await files.writeFile(join(folder, name), key, { flag: "wx", mode: 0o600, flush: true });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    }
  }

  const succeeds = (work: () => Promise<unknown>): Promise<boolean> =>
    (async () => work())().then(
      () => true,
      () => false,
    );

  return {
    create: (id) => succeeds(() => files.mkdir(folderOf(id), { recursive: true, mode: 0o700 })),
    async open(id) {
      return (await succeeds(() => files.access(folderOf(id))))
        ? { claim: (key) => claim(folderOf(id), key) }
        : undefined;
    },
  };
}
