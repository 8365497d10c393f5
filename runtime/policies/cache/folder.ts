/** The store behind `cacheDir`: one owner-only file an entry. */
import { noFileSystem } from "../../errors/calls.ts";
import type { CacheStore } from "../../tools/tool-options.ts";

const OUR_FILE = /^toolwright-[\da-f]{64}(\.[\da-f-]{36})?$/;
const HOUR_MS = 3_600_000;
const MAX_TTL_MS = 10 * 365 * 24 * HOUR_MS;

const stores = new Map<string, CacheStore>();

/** The same store for the same `cacheDir`. */
export function folderStore(cacheDir: string): CacheStore {
  const store = stores.get(cacheDir) ?? openFolder(cacheDir);
  stores.set(cacheDir, store);
  return store;
}

/** The modules are not imported, so that a bundle for the edge still builds. */
function openFolder(cacheDir: string): CacheStore {
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (!files) throw noFileSystem();
  const folder = cacheDir.replace(/^~(?=$|[\\/])/, () => process.getBuiltinModule("node:os").homedir());
  let sweptAt = 0;

  /** A file's modification time is when it expires. The hour's grace spares one that is still being written. */
  async function sweep(): Promise<void> {
    for (const name of await files.readdir(folder)) {
      const path = `${folder}/${name}`;
      const stats = OUR_FILE.test(name) && (await files.stat(path).catch(() => undefined));
      if (stats && stats.mtimeMs < Date.now() - HOUR_MS) await files.rm(path, { force: true });
    }
  }

  return {
    get: (name) =>
      files.readFile(`${folder}/${name}`, "utf8").catch((error: NodeJS.ErrnoException) => {
        if (error.code !== "ENOENT") throw error;
      }),
    async set(name, text, ttlMs = MAX_TTL_MS) {
      await files.mkdir(folder, { recursive: true, mode: 0o700 });
      const draft = `${folder}/${name}.${crypto.randomUUID()}`;
      try {
        await files.writeFile(draft, text, { flag: "wx", mode: 0o600 });
        await files.utimes(draft, new Date(), new Date(Date.now() + Math.min(ttlMs, MAX_TTL_MS)));
        await files.rename(draft, `${folder}/${name}`);
      } catch (error) {
        await files.rm(draft, { force: true });
        throw error;
      }
      if (sweptAt > Date.now() - HOUR_MS) return;
      sweptAt = Date.now();
      // The call does not wait for a large folder.
      sweep().catch(() => {});
    },
  };
}
