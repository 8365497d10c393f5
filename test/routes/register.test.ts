import { expect, test } from "vitest";
import { THROW_SITE } from "./all-forms.ts";
import { Sandbox } from "./sandbox.ts";

const run = (file: string) => ["--import", "toolwright/register", file];

test("a tool file runs directly, and its stack traces point at the source", async () => {
  const project = new Sandbox("7", "all-forms");
  expect(JSON.parse(await project.succeed(run("src/main.ts"))).results).toEqual(["2 slow none", "N1", 8, 2024]);
  expect(await project.fail(run("src/crash.ts"))).toMatch(THROW_SITE);
});

test("imports resolve as the compiler resolves them", async () => {
  const project = new Sandbox("7", "all-forms");
  project.configure({ module: "preserve", paths: { "@/*": ["./src/*"] } });
  project.write("src/main.ts", 'import { Wing } from "@/types/wing";\nimport "./types";\nconsole.log(Wing.North);');
  expect(await project.succeed(run("src/main.ts"))).toBe("north");
});

test("a file outside the tsconfig runs, unless it has tools", async () => {
  const project = new Sandbox("7", "all-forms");
  project.write(
    "plain.ts",
    'import { toolsOf } from "toolwright";\nimport { ship } from "./src/tools.js";\nconsole.log(toolsOf(ship)[0]?.name);',
  );
  expect(await project.succeed(run("plain.ts"))).toBe("ship");
  project.write("stray.ts", "/** Answer. @tool */\nexport function ping() {}\n");
  expect(await project.fail(run("stray.ts"))).toMatch(/stray\.ts\(1,13\): error TS990407: .*"include"/);
});
