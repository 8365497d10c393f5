/** Projects as people really keep them. */
import { renameSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { dropDescription, MISSING_NOTE, setMaximum, THROW_SITE } from "../routes/all-forms.ts";
import { CLI, eventually, Sandbox } from "../routes/sandbox.ts";
import {
  bundlerProject,
  EACH_ROUTE,
  expectedReport,
  JEST,
  projectFor,
  ROUTES,
  type Route,
  reportBy,
} from "./routes.ts";

/** Each way in which a file reaches toolwright. The other routes differ from these only in their host. */
const ways = /^(tspc|toolwright build|register|vite build|esbuild|webpack with the loader|jest with alone|bun)$/;

test.for(ROUTES.filter(({ name, version }) => ways.test(name) && (version === "7" || name === "tspc")))(
  "$name on $version reads files saved on Windows, under a tsconfig that only lists others",
  async (route) => {
    const project = await projectFor(route);
    if (route.name !== "tspc") {
      project.write("tsconfig.app.json", project.read("tsconfig.json"));
      project.write("tsconfig.json", { files: [], references: [{ path: "./tsconfig.app.json" }] });
    }
    for (const name of ["src/tools.ts", "src/types/order.ts", "tsconfig.json"]) {
      project.write(name, `\uFEFF${project.read(name).replaceAll("\n", "\r\n")}`);
    }
    expect(await reportBy(project, route)).toBe(await expectedReport());
  },
);

test.for(ROUTES.filter(({ name }) => /^(tspc|toolwright build|register)$/.test(name)))(
  "$name on $version keeps null in a project without strictNullChecks, whose code stays as it is",
  async (route) => {
    const project = await projectFor(route);
    project.configure({ strict: false });
    project.replace("src/types/order.ts", "speed: Speed", "speed: Speed | null");
    project.replace("src/report.ts", "const CALLS", "export const loose: string = null;\nconst CALLS");
    const { tools } = JSON.parse(await reportBy(project, route));
    expect(tools[0].inputSchema.properties.order.properties.speed.enum).toEqual(["slow", "fast", null]);
  },
);

let javaScriptReport: Promise<string> | undefined;

/** The JavaScript project has a jsconfig.json, and the compilers write its output only if that says so. */
async function reportOnJavaScript(route: Route) {
  const project = bundlerProject(route.version, "javascript");
  const config = JSON.parse(project.read("jsconfig.json"));
  const plugins = [{ transform: "toolwright/transformer", transformProgram: true }];
  const output = { noEmit: false, rootDir: "src", outDir: "dist", plugins };
  project.write("jsconfig.json", { ...config, compilerOptions: { ...config.compilerOptions, ...output } });
  const build = route.build.map((word) => word.replace("main.ts", "main.js"));
  return reportBy(project, { ...route, build: route.name === "tspc" ? [...build, "-p", "jsconfig.json"] : build });
}

test.for([...EACH_ROUTE, ...ROUTES.filter(({ name, version }) => name === "register" && version !== "7")])(
  "$name on $version compiles JavaScript with JSDoc types to the same bytes",
  async (route) => {
    javaScriptReport ??= reportOnJavaScript({ name: "", version: "7", build: [CLI, "build"], output: "dist" });
    const expected = await javaScriptReport;
    expect(JSON.parse(expected).results).toEqual(["2 slow none", "N1", 8, 2024]);
    expect(JSON.parse(expected).tools[0].inputSchema.properties.order.properties).toEqual({
      boxes: { type: "number", description: "How many boxes." },
      speed: { type: "string", description: "How soon.", enum: ["slow", "fast"] },
      gift: { type: ["string", "null"], description: "Who it is for." },
    });
    expect(await reportOnJavaScript(route)).toBe(expected);
  },
);

describe.for(EACH_ROUTE.filter(({ name }) => /^(toolwright build|register|vite build|esbuild|webpack)$/.test(name)))(
  "$name follows links",
  (route) => {
    test("to the sources", async () => {
      const project = await projectFor(route);
      const elsewhere = new Sandbox();
      renameSync(project.path("src"), elsewhere.path("src"));
      symlinkSync(elsewhere.path("src"), project.path("src"));
      symlinkSync(project.path("node_modules"), elsewhere.path("node_modules"));
      elsewhere.write("package.json", project.read("package.json"));
      expect(await reportBy(project, route)).toBe(await expectedReport());
    });
  },
);

test.for(["6", "7"] as const)("a project that is named through a link builds on %s", async (version) => {
  const project = bundlerProject(version);
  const link = new Sandbox().path("link");
  symlinkSync(project.folder, link);
  project.replace("esbuild.mjs", "toolwright()", `toolwright({ tsconfig: ${JSON.stringify(link)} })`);
  expect(await reportBy(project, { build: ["esbuild.mjs"], output: "dist" })).toBe(await expectedReport());
});

test("Jest hoists jest.mock, and measures coverage on the user's own lines", async () => {
  const project = bundlerProject("7");
  project.write(
    "jest.config.cjs",
    'module.exports = { transform: { "\\\\.ts$": "toolwright/jest" }, moduleNameMapper: { "^(\\\\..*)\\\\.js$": "$1" }, testMatch: ["**/*.test.ts"] };',
  );
  project.write(
    "src/rooms.test.ts",
    `import { expect, jest, test } from "@jest/globals";
    import { toolsOf } from "toolwright";
    import { Rooms, ship } from "./tools.js";
    jest.mock("./types/wing.js", () => ({ Wing: { North: "south" } }));
    test("mocked", async () => expect(await toolsOf([new Rooms(), ship])[0].call({ wing: "south" })).toBe("N1"));`,
  );
  const printed = await project.succeed([
    JEST,
    "--no-watchman",
    "--no-cache",
    "--coverage",
    "--coverageReporters=text",
  ]);
  expect(printed, printed).toMatch(/tools\.ts .*\| 14-15,44/);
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

  test("--watch keeps, finds and clears type errors in files that were not edited", async () => {
    const project = new Sandbox(version, "all-forms");
    project.write("src/limit.ts", "export const limit = (): number => 1;");
    project.write("src/user.ts", 'import { limit } from "./limit.js";\nexport const text: string = limit();');
    const watcher = project.start([CLI, "build", "--watch"]);
    const afterEdit = async (from: string, to: string) => {
      await eventually(() => watcher.output).toContain("Watching");
      watcher.output = "";
      project.replace("src/limit.ts", from, to);
      await eventually(() => watcher.output).toContain("Watching");
      return watcher.output;
    };
    expect(await afterEdit("1", "2")).toContain("src/user.ts(2,14): error TS2322");
    expect(project.read("dist/limit.js")).toContain("=> 2");
    expect(await afterEdit("number => 2", 'string => "2"')).toContain("Built 4 tools.");
    expect(await afterEdit('"2"', "3")).toContain("src/limit.ts(1,");
    expect(await afterEdit("string", "number")).toMatch(/^src\/user\.ts.*\nFound 1 error/);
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
