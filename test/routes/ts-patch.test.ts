import { expect, test } from "vitest";
import { dropDescription, MISSING_NOTE, restoreDescription, setMaximum } from "./all-forms.ts";
import { Sandbox, TSPC } from "./sandbox.ts";

test("an incremental build fails until the tool is mended, and follows a comment in another file", async () => {
  const project = new Sandbox("6", "all-forms");
  project.configure({ incremental: true, removeComments: true, noEmitOnError: true });
  dropDescription(project);
  expect(await project.fail([TSPC])).toMatch(MISSING_NOTE);
  expect(await project.fail([TSPC])).toMatch(MISSING_NOTE);
  expect(project.has("dist/tools.js")).toBe(false);

  restoreDescription(project);
  await project.succeed([TSPC]);
  expect(await project.succeed(["dist/main.js"])).toContain('"maximum":5');
  setMaximum(project, 9);
  await project.succeed([TSPC]);
  expect(await project.succeed(["dist/main.js"])).toContain('"maximum":9');
});

test("--noEmit reports a tool's error and a type error in one pass", async () => {
  const project = new Sandbox("6", "all-forms");
  dropDescription(project);
  project.write("src/wrong.ts", "export const text: string = 1;");
  const output = await project.fail([TSPC, "--noEmit"]);
  expect(output).toMatch(MISSING_NOTE);
  expect(output).toContain("src/wrong.ts(1,14): error TS2322");
});

test("an entry without transformProgram gets one error", async () => {
  const project = new Sandbox("6", "all-forms");
  project.replace("tsconfig.json", '"transformProgram": true,', "");
  expect(await project.fail([TSPC])).toMatch(
    /^tsconfig\.json\(13,22\): error TS990402: .*"transformProgram": true.*\n$/,
  );
});
