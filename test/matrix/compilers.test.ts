import { describe, expect, test } from "vitest";
import { dropDescription, MISSING_NOTE, restoreDescription, setMaximum, THROW_SITE } from "../routes/all-forms.ts";
import { expectErrorsAsTheUserTypes } from "../routes/editor.ts";
import { CLI, extra, Sandbox, TSPC, type Version } from "../routes/sandbox.ts";
import { COMPILER_ROUTES, expectedReport, reportBy, TSC } from "./routes.ts";

/** The fixture with its types in a project of their own. */
function splitProject(version: Version, typesOptions: object = {}) {
  const project = new Sandbox(version, "all-forms");
  const config = JSON.parse(project.read("tsconfig.json"));
  project.write("tsconfig.json", { ...config, exclude: ["src/types"], references: [{ path: "src/types" }] });
  const compilerOptions = { composite: true, module: "nodenext", strict: true, types: [], outDir: "../../dist/types" };
  project.write("src/types/tsconfig.json", {
    compilerOptions: { ...compilerOptions, skipLibCheck: true, ...typesOptions },
  });
  return project;
}

/** `toolwright build` takes one path on 5.9 and 6. ts-patch is another version on each. */
const DISTINCT = COMPILER_ROUTES.filter(({ name, version }) => name === "tspc" || version !== "5.9");

describe.for(DISTINCT)("$name on $version", (route) => {
  const isPatched = route.name === "tspc";
  const withReferences = { ...route, build: isPatched ? [TSPC, "-b"] : route.build };

  test("CommonJS output has the same specs, and its declarations and source maps are true", async () => {
    const project = new Sandbox(route.version, "all-forms");
    project.write("package.json", { name: "all-forms", type: "commonjs" });
    project.configure({ declaration: true, declarationMap: true, experimentalDecorators: true });
    expect(await reportBy(project, route)).toBe(await expectedReport());
    expect(project.read("dist/tools.js")).toContain('require("toolwright")');
    expect(await project.fail(["--enable-source-maps", "dist/crash.js"])).toMatch(THROW_SITE);
    await project.succeed([TSC, "--outDir", "plain", "--emitDeclarationOnly", "--noCheck"]);
    for (const name of ["tools.d.ts", "tools.d.ts.map"]) {
      expect(project.read(`dist/${name}`)).toBe(project.read(`plain/${name}`));
    }
  });

  test("project references are followed, and a failed build fails until it is mended", async () => {
    const project = splitProject(route.version);
    project.configure({ incremental: true });
    expect(await reportBy(project, withReferences)).toBe(await expectedReport());
    setMaximum(project, 9);
    expect(await reportBy(project, withReferences)).toContain('"maximum":9');
    dropDescription(project);
    expect(await project.fail(withReferences.build)).toMatch(MISSING_NOTE);
    expect(await project.fail(withReferences.build)).toMatch(MISSING_NOTE);
    restoreDescription(project);
    expect(await reportBy(project, withReferences)).toContain('"maximum":9');
  });

  test("a referenced project that strips its comments loses no constraint", async () => {
    const project = splitProject(route.version, { removeComments: true });
    if (isPatched) expect(await project.fail(withReferences.build)).toMatch(/TS990410: .*src\/types\/tsconfig\.json/);
    else expect(await reportBy(project, route)).toBe(await expectedReport());
  });

  test("a bad tool fails with no emit, and what a failed build writes refuses to run", async () => {
    const project = new Sandbox(route.version, "all-forms");
    dropDescription(project);
    expect(await project.fail(isPatched ? [TSPC, "--noEmit"] : [CLI, "check"])).toMatch(MISSING_NOTE);
    expect(project.has("dist")).toBe(false);
    for (const _ of ["first", "again"]) expect(await project.fail(withReferences.build)).toMatch(MISSING_NOTE);
    await project.fail(route.build);
    expect(await project.fail(["dist/main.js"])).toMatch(/ToolwrightError: .*ship/);
  });
});

test.for([
  { name: "tsc", commands: [[TSC], ["dist/main.js"]] },
  { name: "tsx", commands: [[extra("tsx/dist/cli.mjs"), "src/main.ts"]] },
])("a tool that plain $name compiled is refused, with its name and the fix", async ({ commands }) => {
  const project = new Sandbox("7", "all-forms");
  project.write("src/tools.ts", "/** Answer. @tool */\nexport function ping() {}\n");
  project.write(
    "src/main.ts",
    'import { toolsOf } from "toolwright";\nimport { ping } from "./tools.js";\ntoolsOf(ping);',
  );
  for (const name of ["src/report.ts", "src/crash.ts"]) project.remove(name);
  for (const command of commands.slice(0, -1)) await project.succeed(command);
  expect(await project.fail(commands.at(-1) as string[])).toMatch(/ToolwrightError: .*ping.*toolwright (build|init)/s);
});

test("tsserver 5.9 shows a tool's errors in unsaved text", () =>
  expectErrorsAsTheUserTypes(new Sandbox("5.9", "all-forms")));
