import { existsSync, readFileSync } from "node:fs";
import { withoutBom, writeIfChanged } from "../../project/files.ts";
import { shortPath } from "../../project/report.ts";

interface Draft {
  /** A byte order mark, if the file has one. */
  mark: string;
  before: string;
  after: string;
}

function readDraft(fileName: string): Draft | undefined {
  const saved = existsSync(fileName) ? readFileSync(fileName) : Buffer.alloc(0);
  const whole = saved.toString();
  if (!Buffer.from(whole).equals(saved)) return undefined;
  const text = withoutBom(whole);
  return { mark: whole.slice(0, whole.length - text.length), before: text, after: text };
}

/** The lines of `text` that `other` does not have, each behind `sign`. */
function linesOnlyIn(text: string, other: string, sign: string): string[] {
  const unmatched = other.split(/\r?\n/);
  return text.split(/\r?\n/).flatMap((line) => {
    const index = unmatched.indexOf(line);
    if (index >= 0) unmatched.splice(index, 1);
    return index >= 0 ? [] : `${sign} ${line}`;
  });
}

/** What `init` means to do, and what it leaves to the user. Nothing is written until `write` is called. */
export class Changes {
  readonly done: string[] = [];
  readonly advice = new Set<string>();
  readonly #drafts = new Map<string, Draft>();

  /** `change` is given "" for a file that does not exist. */
  edit(fileName: string, what: string, change: (text: string) => string): void {
    const draft = this.#drafts.get(fileName) ?? readDraft(fileName);
    if (!draft) {
      this.advice.add(
        `${shortPath(fileName)} is not UTF-8, so it was left alone. Save it as UTF-8 and run this again.`,
      );
      return;
    }
    const after = change(draft.after);
    if (after === draft.after) return;
    this.#drafts.set(fileName, { ...draft, after });
    this.done.push(`${shortPath(fileName)}: ${what}`);
  }

  write(): void {
    for (const [fileName, { mark, after }] of this.#drafts) writeIfChanged(fileName, mark + after);
  }

  /** For each file, the lines that would go and come. */
  preview(): string[] {
    return [...this.#drafts].map(([fileName, { before, after }]) =>
      [shortPath(fileName), ...linesOnlyIn(before, after, "-"), ...linesOnlyIn(after, before, "+")].join("\n"),
    );
  }
}
