import { describe, expect, test } from "vitest";
import { dropDescription, MISSING_NOTE, setMaximum, THROW_SITE } from "./all-forms.ts";
import { CLI, eventually, Sandbox } from "./sandbox.ts";

describe.each(["6", "7"] as const)("on TypeScript %s", (version) => {
  test("build writes tools that run, with true source maps and declarations", async () => {
    const project = new Sandbox(version, "all-forms");
    project.configure({ declaration: true });
    expect(await project.succeed([CLI, "build"])).toBe("Built 4 tools.");
    expect(JSON.parse(await project.succeed(["dist/main.js"])).results).toEqual(["2 slow none", "N1", 8, 2024]);
    expect(await project.fail(["--enable-source-maps", "dist/crash.js"])).toMatch(THROW_SITE);
    expect(project.read("dist/tools.d.ts")).toContain(
      "export declare function ship(order: Order, note?: string): string;",
    );
  });

  test("check reports set-up, tool and type errors in one pass, and writes nothing", async () => {
    const project = new Sandbox(version, "all-forms");
    dropDescription(project);
    project.write("src/wrong.ts", "export const text: string = 1;");
    project.replace("tsconfig.json", '"name":', '"docstring_formt": "google", "name":');
    const output = await project.fail([CLI, "check"]);
    expect(output.trim().split("\n")).toEqual([
      expect.stringMatching(MISSING_NOTE),
      expect.stringContaining("src/wrong.ts(1,14): error TS2322"),
      expect.stringMatching(/^tsconfig\.json\(16,9\): error TS990403: .*Did you mean "docstringFormat"\?$/),
      "Found 3 errors.",
    ]);
    expect(project.has("dist")).toBe(false);
  });
});

test("build reports an option that is wrong only for a build that writes", async () => {
  const project = new Sandbox("7", "all-forms");
  project.configure({ allowImportingTsExtensions: true });
  expect(await project.fail([CLI, "build"])).toContain("TS5096");
});

test("build --watch follows an edit and a new folder", async () => {
  const project = new Sandbox("7", "all-forms");
  const watcher = project.start([CLI, "build", "--watch"]);
  await eventually(() => watcher.output).toContain("Built 4 tools. Watching");
  setMaximum(project, 9);
  await eventually(() => project.read("dist/tools.js")).toContain('"maximum":9');
  project.write("src/more/ping.ts", "/** Answer. @tool */\nexport function ping() {}\n");
  await eventually(() => watcher.output).toContain("Built 5 tools.");
});

test("list shows what the model gets, and runs nothing", async () => {
  const project = new Sandbox("7", "all-forms");
  project.replace("src/tools.ts", " * @tool\n", ' * @tool({ userInputFields: ["note"] })\n');
  project.write("src/main.ts", 'throw new Error("Ran.");');
  const listed = JSON.parse(await project.succeed([CLI, "list", "--json"]));
  expect(listed.map(({ name }: { name: string }) => name).sort()).toEqual(["add", "book", "ship", "year"]);
  const { name, description, inputSchema, ...ship } = listed.find((each: { name: string }) => each.name === "ship");
  expect(Object.keys(inputSchema.properties)).toEqual(["order"]);
  const bytes = Buffer.byteLength(JSON.stringify({ name, description, input_schema: inputSchema }));
  const options = { userInputFields: ["note"] };
  expect(ship).toEqual({ file: "src/tools.ts", line: 13, column: 17, bytes, options, leftOut: [] });
  expect(await project.succeed([CLI, "list"])).toContain(`ship  src/tools.ts:13:17, ${bytes} bytes\n  Ship an order`);
});

test("a wrong command line exits with 2, and help with 0", async () => {
  const project = new Sandbox("7");
  expect(await project.run([CLI, "biuld"])).toMatchObject({
    status: 2,
    output: expect.stringContaining('mean "build"'),
  });
  expect(await project.run([CLI, "list", "--watch"])).toMatchObject({
    status: 2,
    output: expect.stringContaining("--watch"),
  });
  expect(await project.succeed([CLI, "build", "--help"])).toContain("-w, --watch");
});

test("a project with no tsconfig, no compiler or an old one gets one message", async () => {
  const project = new Sandbox("7");
  expect(await project.fail([CLI, "build"])).toMatch(/^error TS990406: .*toolwright init.*\n$/);
  expect(await project.fail([CLI, "build", "-p", "gone"])).toMatch(/^error TS990411: .*gone\/tsconfig\.json.*\n$/);
  project.write("tsconfig.json", {});
  project.remove("node_modules/typescript");
  expect(await project.fail([CLI, "build"])).toMatch(/^error TS990405: .*npm install.*\n$/);
  project.write("node_modules/typescript/package.json", { name: "typescript", version: "5.4.5" });
  expect(await project.fail([CLI, "build"])).toMatch(/^error TS990404: .*has 5\.4\.5.*\n$/);
});
