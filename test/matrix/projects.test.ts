/** Projects as people really keep them. */
import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { dropDescription, MISSING_NOTE, setMaximum, THROW_SITE } from "../routes/all-forms.ts";
import { CLI, eventually, Sandbox } from "../routes/sandbox.ts";
import { expectedReport, projectFor, ROUTES, reportBy } from "./routes.ts";

const onSeven = ROUTES.filter(({ version }) => version === "7");

test.for([...onSeven, ...ROUTES.slice(0, 2)])("$name on $version reads files saved on Windows", async (route) => {
  const project = await projectFor(route);
  for (const name of ["src/tools.ts", "src/types/order.ts", "tsconfig.json"]) {
    project.write(name, `\uFEFF${project.read(name).replaceAll("\n", "\r\n")}`);
  }
  expect(await reportBy(project, route)).toBe(await expectedReport());
});

test.for(onSeven)("$name finds the project under a tsconfig that only lists others", async (route) => {
  const project = await projectFor(route);
  project.write("tsconfig.app.json", project.read("tsconfig.json"));
  project.write("tsconfig.json", { files: [], references: [{ path: "./tsconfig.app.json" }] });
  expect(await reportBy(project, route)).toBe(await expectedReport());
});

describe.for(["6", "7"] as const)("toolwright build on %s", (version) => {
  const build = { build: [CLI, "build"], output: "dist" } as const;

  test("takes its options from a base in UTF-16", async () => {
    const project = new Sandbox(version, "all-forms");
    writeFileSync(project.path("base.json"), `\uFEFF${project.read("tsconfig.json")}`, "utf16le");
    project.write("tsconfig.json", { extends: "./base.json" });
    dropDescription(project);
    expect(await project.fail([CLI, "check"])).toMatch(MISSING_NOTE);
  });

  test("writes output again that was deleted after an incremental build", async () => {
    const project = new Sandbox(version, "all-forms");
    project.configure({ incremental: true, tsBuildInfoFile: "info.tsbuildinfo" });
    await project.succeed([CLI, "build"]);
    project.remove("dist/tools.js");
    expect(await reportBy(project, build)).toBe(await expectedReport());
  });

  test("never writes over a source", async () => {
    const project = new Sandbox(version, "all-forms");
    const source = "/** Answer. @tool */\nexport function ping()   {}\n";
    project.configure({ allowJs: true, outDir: undefined });
    project.write("src/ping.js", source);
    expect(await project.fail([CLI, "build"])).toContain("TS5055");
    expect(project.read("src/ping.js")).toBe(source);
  });

  test("copies JSON, rewrites extensions and keeps an inline source map true", async () => {
    const project = new Sandbox(version, "all-forms");
    const maps = { sourceMap: false, inlineSourceMap: true, inlineSources: true };
    project.configure({ ...maps, resolveJsonModule: true, rewriteRelativeImportExtensions: true });
    project.write("src/data.json", { a: 1 });
    project.replace("src/crash.ts", '"./tools.js";', '"./tools.ts"; import "./data.json" with { type: "json" };');
    await project.succeed([CLI, "build"]);
    expect(await project.fail(["--enable-source-maps", "dist/crash.js"])).toMatch(THROW_SITE);
  });

  test("--watch writes a file of tools again when a constant that it inlines changes", async () => {
    const project = new Sandbox(version, "all-forms");
    project.write("src/limit.ts", "export const enum Limit { Most = 41 }");
    project.write("src/tools.ts", `import { Limit } from "./limit.js";\n${project.read("src/tools.ts")}Limit.Most;`);
    const watcher = project.start([CLI, "build", "--watch"]);
    await eventually(() => watcher.output).toContain("Built 4 tools.");
    project.replace("src/limit.ts", "41", "42");
    await eventually(() => project.read("dist/tools.js")).toContain("42 /* Limit.Most */");
  });

  test("--watch follows a source and the tsconfig that change together, and a file that comes back", async () => {
    const project = new Sandbox(version, "all-forms");
    const watcher = project.start([CLI, "build", "--watch"]);
    await eventually(() => watcher.output).toContain("Built 4 tools.");
    project.configure({ removeComments: true });
    setMaximum(project, 9);
    await eventually(() => project.read("dist/tools.js")).toContain('"maximum":9');
    const order = project.read("src/types/order.ts");
    project.remove("src/types/order.ts");
    await eventually(() => watcher.output).toContain("TS2307");
    project.write("src/types/order.ts", order.replace("9", "7"));
    await eventually(() => project.read("dist/tools.js")).toContain('"maximum":7');
  });
});
