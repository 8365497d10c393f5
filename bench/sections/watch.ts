import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { against } from "../measuring/report.ts";
import { medians } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { inlineTools } from "../projects/inline-tools.ts";
import { TSC_7, TSPC, toolwrightCli, project as writeProject } from "../projects/project.ts";
import { useTypeScript7 } from "../projects/workspace.ts";

interface Watcher {
  project: string;
  command: string[];
  /** Whether the output holds specs. */
  hasSpecs: boolean;
}

/** The floor has the same sources, and no plugin. */
const inlineProject = (contender: "toolwright" | "floor"): string =>
  writeProject(contender, "inline", inlineTools("toolwright", 500));

/** With a `notice`, a rebuild is timed from the line that holds it, and otherwise from the save. */
async function startWatching({ project, command, hasSpecs }: Watcher, notice: string | undefined) {
  const source = join(project, "src/orders0.ts");
  const original = readFileSync(source, "utf8");
  const child = spawn(process.execPath, [...command, "--watch"], {
    cwd: project,
    // A group of its own, as the launcher of TypeScript 7 would leave the compiler running.
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();

  async function until(text: string): Promise<number> {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      assert.doesNotMatch(line.value, /error TS/);
      if (line.value.includes(text)) return performance.now();
    }
    throw new Error(`The watcher of ${project} stopped.`);
  }

  let edits = 0;
  async function rebuild(): Promise<number> {
    const edited = `Place an order, take ${++edits}.`;
    await setTimeout(200);
    const saved = performance.now();
    // In one step, so that no watcher sees half a file.
    writeFileSync(join(project, "draft"), original.replace("Place an order of kind 0.", edited));
    renameSync(join(project, "draft"), source);
    const start = notice ? await until(notice) : saved;
    // Once as the comment, and with toolwright once more in the schema.
    const copies = () => readFileSync(join(project, "dist/orders0.js"), "utf8").split(edited).length - 1;
    let end = await until("Watching for");
    while (copies() === 0) end = await until("Watching for");
    assert.equal(copies(), hasSpecs ? 2 : 1);
    return end - start;
  }

  await until("Watching for");
  return { rebuild, [Symbol.dispose]: () => void process.kill(-(child.pid as number)) };
}

export default {
  title: "A rebuild after one edit, 500 tools listed inline",
  async measure({ quick }) {
    async function row(measure: string, ours: Omit<Watcher, "hasSpecs">, compiler: string, notice?: string) {
      using toolwright = await startWatching({ ...ours, hasSpecs: true }, notice);
      const plain = { project: inlineProject("floor"), command: [compiler], hasSpecs: false };
      using floor = await startWatching(plain, notice);
      const values = await medians({ toolwright: toolwright.rebuild, floor: floor.rebuild }, quick ? 5 : 21);
      return { measure, values, comparison: against(values, ["floor"], compiler === TSC_7 ? 1.5 : 1.2) } satisfies Row;
    }
    const project = () => inlineProject("toolwright");
    const command = [toolwrightCli(), "build"];
    return [
      // Both wait as long for more edits, so the wait is left out.
      await row(
        "`tspc --watch`, ms from the compiler's notice",
        { project: project(), command: [TSPC] },
        TSPC,
        "File change detected",
      ),
      await row("`tspc --watch`, ms from the save", { project: project(), command: [TSPC] }, TSPC),
      await row("TypeScript 6, `toolwright build --watch`, ms from the save", { project: project(), command }, TSPC),
      await row(
        "TypeScript 7, `toolwright build --watch`, ms from the save",
        { project: useTypeScript7(project()), command },
        TSC_7,
      ),
    ];
  },
} satisfies Section;
