import { existsSync, readFileSync } from "node:fs";
import { withoutBom, writeIfChanged } from "../../project/files.ts";
import { shortPath } from "../../project/report.ts";

/** What `init` has done, and what it leaves to the user. */
export class Changes {
  readonly done: string[] = [];
  readonly advice: string[] = [];

  /** `change` is given "" for a file that does not exist. A byte order mark is kept. */
  edit(fileName: string, what: string, change: (text: string) => string): void {
    const saved = existsSync(fileName) ? readFileSync(fileName) : Buffer.alloc(0);
    const whole = saved.toString();
    if (!Buffer.from(whole).equals(saved)) {
      this.advice.push(
        `${shortPath(fileName)} is not UTF-8, so it was left alone. Save it as UTF-8 and run this again.`,
      );
      return;
    }
    const text = withoutBom(whole);
    const changed = change(text);
    if (changed === text) return;
    writeIfChanged(fileName, whole.slice(0, whole.length - text.length) + changed);
    this.done.push(`${shortPath(fileName)}: ${what}`);
  }
}
