/** The cache on disk is never stale. */
import { readdirSync, truncateSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ChangingProject, EDIT_NAMES } from "../routes/changing-project.ts";
import { CLI } from "../routes/sandbox.ts";

const CACHE = "node_modules/.cache/toolwright";

/** Each edit alone, in a random order, and then random handfuls of them. */
function seededSteps(seed: number, handfuls: number) {
  const [order = []] = fc.sample(fc.shuffledSubarray(EDIT_NAMES, { minLength: EDIT_NAMES.length }), {
    seed,
    numRuns: 1,
  });
  const several = fc.array(fc.constantFrom(...EDIT_NAMES), { minLength: 1, maxLength: 3 });
  return [...order.map((name) => [name]), ...fc.sample(several, { seed, numRuns: handfuls })];
}

test.for([
  { version: "7", seed: 1, handfuls: 15 },
  { version: "6", seed: 2, handfuls: 2 },
] as const)("random edits on TypeScript $version show at once, and the next start is warm", async (plan) => {
  const project = new ChangingProject(plan.version);
  await project.runSource();
  for (const names of seededSteps(plan.seed, plan.handfuls)) {
    for (const name of names) project.edit(name);
    expect(await project.runSource(), `after ${names}`).toBe(true);
    expect(await project.runSource(), `again after ${names}`).toBe(false);
  }
});

test("toolwright build follows the same edits, and does nothing when there is none", async () => {
  const project = new ChangingProject("7");
  project.configure({ outDir: "dist", rootDir: "src", lib: ["es2022", "dom"] });
  const build = async () => {
    const { status, output } = await project.run([CLI, "build"]);
    expect(status, output).toBe(0);
    project.expectFresh(project.read("dist/tools.js") + project.read("dist/note.js"));
    return output.includes("compiler loaded");
  };
  await build();
  for (const names of seededSteps(3, 5)) {
    for (const name of names) project.edit(name);
    expect(await build(), `after ${names}`).toBe(true);
  }
  expect(await build()).toBe(false);
  project.write("dist/tools.js", "");
  expect(await build()).toBe(true);
});

test("writers at the same time, with edits among them, leave true entries", async () => {
  const project = new ChangingProject("7");
  const run = () => project.run(["--import", "toolwright/register", "src/main.ts"]);
  for (const name of ["type", "json", "comment"] as const) {
    const runs = [run(), run(), run(), run()];
    await Promise.race(runs);
    project.edit(name);
    await Promise.all(runs);
    await Promise.all([project.runSource(), project.runSource(), project.runSource()]);
  }
  expect(await project.runSource()).toBe(false);
  expect(readdirSync(project.path(CACHE)).filter((name) => name.endsWith(".tmp"))).toEqual([]);
});

test("entries that are cut short are misses", async () => {
  const project = new ChangingProject("7");
  await project.runSource();
  for (const [index, name] of readdirSync(project.path(CACHE)).entries()) {
    truncateSync(project.path(`${CACHE}/${name}`), index * 20);
  }
  expect(await project.runSource()).toBe(true);
  expect(await project.runSource()).toBe(false);
});

test("a cache that cannot be written costs only time", async () => {
  const project = new ChangingProject("7");
  // Permissions do not hold for root, and nobody can make a folder inside a file.
  project.write("node_modules/.cache", "");
  expect(await project.runSource()).toBe(true);
  project.edit("type");
  expect(await project.runSource()).toBe(true);
});
