import { readdirSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { ChangingProject } from "./changing-project.ts";

const CACHE = "node_modules/.cache/toolwright";

test("an unchanged project starts with no compiler, and a damaged entry is a miss", async () => {
  const project = new ChangingProject("7");
  // A file that is newer than the start of a run is not trusted.
  await setTimeout(30);
  expect(await project.runSource()).toBe(true);
  project.write("src/size.ts", project.read("src/size.ts"));
  expect(await project.runSource()).toBe(false);

  for (const name of readdirSync(project.path(CACHE))) {
    project.write(`${CACHE}/${name}`, project.read(`${CACHE}/${name}`).replaceAll("mark1x", "mark0x"));
  }
  expect(await project.runSource()).toBe(true);
});
