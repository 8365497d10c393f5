/** Claims as exclusive files in the user's state folder, which every process of that user shares. */
import type { Claims } from "./options.ts";

interface FileStores {
  /** False if the folder cannot be written. */
  create(id: string): boolean;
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
      await files.writeFile(join(folder, name), "", { flag: "wx", mode: 0o600, flush: true });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    }
  }

  return {
    create(id) {
      try {
        node.getBuiltinModule("node:fs").mkdirSync(folderOf(id), { recursive: true, mode: 0o700 });
        return true;
      } catch {
        return false;
      }
    },
    async open(id) {
      try {
        const folder = folderOf(id);
        await files.access(folder);
        return { claim: (key) => claim(folder, key) };
      } catch {
        return undefined;
      }
    },
  };
}
