/** Vite's watcher ignores `node_modules`, where generators such as Prisma's write types. This one polls single files. */
import { unwatchFile, watchFile } from "node:fs";

const INTERVAL_MS = 500;

export class InstalledWatcher {
  readonly #listeners = new Map<string, () => void>();
  readonly #onChange: (fileName: string) => void;

  constructor(onChange: (fileName: string) => void) {
    this.#onChange = onChange;
  }

  add(fileName: string): void {
    if (this.#listeners.has(fileName)) return;
    const listener = (): void => this.#onChange(fileName);
    this.#listeners.set(fileName, listener);
    watchFile(fileName, { interval: INTERVAL_MS, persistent: false }, listener);
  }

  close(): void {
    for (const [fileName, listener] of this.#listeners) unwatchFile(fileName, listener);
    this.#listeners.clear();
  }
}
