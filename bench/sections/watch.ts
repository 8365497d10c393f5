import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { against } from "../measuring/report.ts";
import { medians } from "../measuring/sample.ts";
import type { Section } from "../measuring/section.ts";
import type { Contender } from "../projects/order-tools.ts";
import { TSPC, toolsProject } from "../projects/project.ts";

/** Starts `tspc --watch`. A rebuild is timed from the compiler's own notice, so its fixed wait for more edits is left out. */
async function startWatching(contender: Contender) {
  const project = toolsProject(contender, 500);
  const source = join(project, "src/orders0.ts");
  const original = readFileSync(source, "utf8");
  const child = spawn(process.execPath, [TSPC, "--watch"], { cwd: project, stdio: ["ignore", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();

  async function until(notice: string): Promise<number> {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      assert.doesNotMatch(line.value, /error TS/);
      if (line.value.includes(notice)) return performance.now();
    }
    throw new Error(`The watcher of ${project} stopped.`);
  }

  let edits = 0;
  async function rebuild(): Promise<number> {
    const edited = `Place an order, take ${++edits}.`;
    writeFileSync(source, original.replace("Place an order of kind 0.", edited));
    const start = await until("File change detected");
    const end = await until("Found 0 errors");
    // Once as the comment, and with toolwright once more in the schema.
    const copies = readFileSync(join(project, "dist/orders0.js"), "utf8").split(edited).length - 1;
    assert.equal(copies, contender === "toolwright" ? 2 : 1);
    return end - start;
  }

  await until("Found 0 errors");
  return { rebuild, [Symbol.dispose]: () => void child.kill() };
}

export default {
  title: "A rebuild after one edit, 500 tools",
  async measure({ quick }) {
    using ours = await startWatching("toolwright");
    using floor = await startWatching("floor");
    const values = await medians({ toolwright: ours.rebuild, floor: floor.rebuild }, quick ? 5 : 21);
    return [{ measure: "`tspc --watch`, ms", values, comparison: against(values, ["floor"], 1.2) }];
  },
} satisfies Section;
