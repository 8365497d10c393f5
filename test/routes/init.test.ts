import { describe, expect, test } from "vitest";
import { rewriteScript } from "../../transformer/cli/init/command-line.ts";
import { setJson } from "../../transformer/cli/init/json-edit.ts";
import { CLI, own, Sandbox } from "./sandbox.ts";

const ENTRY =
  '{ "transform": "toolwright/transformer", "transformProgram": true, "requireParameterDescriptions": true, "name": "toolwright/transformer" }';

test("an empty folder gets a tool that runs, and a second run changes nothing", async () => {
  const project = new Sandbox("7");
  project.link("@types/node", own("@types/node"));
  const preview = await project.succeed([CLI, "init", "--dry-run"]);
  expect(preview).toMatch(/^package\.json\n(.*\n)*\+ .*"start": "node --import toolwright\/register src\/agent\.ts"/m);
  expect(["tsconfig.json", "package.json", "src"].filter(project.has)).toEqual([]);

  expect(await project.succeed([CLI, "init"])).toContain("npm start");
  project.write("src/files.ts", 'export { readFileSync } from "node:fs";');
  const { scripts } = JSON.parse(project.read("package.json"));
  expect(scripts.build).toBe("toolwright build");
  expect(await project.succeed(scripts.start.split(" ").slice(1))).toContain("= 299");
  expect(await project.succeed([CLI, "check"])).toBe("Checked 1 tool.");
  expect(await project.succeed([CLI, "init"])).toBe("Nothing was changed.");
});

test("a tsconfig keeps its comments, tabs, line ends and byte order mark", async () => {
  const project = new Sandbox("7");
  const config = (end: string) =>
    `\uFEFF{\r\n\t// Ours.\r\n\t"compilerOptions": {\r\n\t\t"lib": ["es2022"]${end}\r\n\t}\r\n}\r\n`;
  project.write("tsconfig.json", config(" // No DOM."));
  project.write("package.json", { scripts: { build: "tsc -p ." } });
  await project.succeed([CLI, "init"]);
  expect(project.read("tsconfig.json")).toBe(config(`, // No DOM.\r\n\t\t"plugins": [${ENTRY}]`));
  expect(JSON.parse(project.read("package.json")).scripts.build).toBe("toolwright build -p .");
  expect(await project.succeed([CLI, "init"])).toBe("Nothing was changed.");
});

test("inherited plugins are kept, strictness stays as it is, and ts-patch is used where it is installed", async () => {
  const project = new Sandbox("6");
  project.write("base.json", { compilerOptions: { strict: false, plugins: [{ name: "other" }] } });
  project.write("tsconfig.json", '{ "extends": "./base.json" }');
  project.write("package.json", { scripts: { build: "tsc -b && node copy.js" } });
  await project.succeed([CLI, "init"]);
  expect(JSON.parse(project.read("tsconfig.json")).compilerOptions).toEqual({
    plugins: [{ name: "other" }, JSON.parse(ENTRY)],
  });
  expect(JSON.parse(project.read("package.json")).scripts.build).toBe("tspc -b && node copy.js");
});

test("tspc is replaced on TypeScript 7, and a Rollup plugin that would run first is named", async () => {
  const project = new Sandbox("7");
  project.write("tsconfig.json", {});
  project.write("package.json", { scripts: { build: "tspc" } });
  await project.succeed([CLI, "init"]);
  expect(JSON.parse(project.read("package.json")).scripts.build).toBe("toolwright build");
  const config = 'import typescript from "@rollup/plugin-typescript";\nexport default { plugins: [typescript()] };\n';
  project.write("rollup.config.mjs", config);
  expect(await project.succeed([CLI, "init"])).toContain("Use rollup-plugin-esbuild in its place");
  expect(project.read("rollup.config.mjs")).toBe(config);
});

test("a tsconfig that does not parse is reported and left alone", async () => {
  const project = new Sandbox("7");
  const broken = '{ "compilerOptions": { "strict": true "lib": [] ';
  project.write("tsconfig.json", broken);
  expect(await project.fail([CLI, "init"])).toContain("tsconfig.json(1,");
  expect(project.read("tsconfig.json")).toBe(broken);
});

test.each(["6", "7"] as const)("bundler configs get the plugin, or else advice, on TypeScript %s", async (version) => {
  const project = new Sandbox(version);
  project.write("tsconfig.json", {});
  const nested = "css: { postcss: { plugins: [] } }";
  project.write(
    "vite.config.ts",
    `import { defineConfig } from "vite";\nexport default defineConfig({ ${nested}, plugins: [react()] });\n`,
  );
  project.write("webpack.config.cjs", 'const config = {\n  mode: "none",\n};\nmodule.exports = config;\n');
  project.write("rollup.config.mjs", "export default [one, two];\n");
  expect(await project.succeed([CLI, "init"])).toContain(
    'In rollup.config.mjs, import toolwright from "toolwright/rollup"',
  );
  expect(await project.succeed([CLI, "init"])).toContain("Nothing was changed.");
  expect(project.read("vite.config.ts")).toBe(
    `import toolwright from "toolwright/vite";\nimport { defineConfig } from "vite";\nexport default defineConfig({ ${nested}, plugins: [react(), toolwright()] });\n`,
  );
  expect(project.read("webpack.config.cjs")).toContain(
    '  mode: "none",\n  plugins: [require("toolwright/webpack")()],\n};',
  );
  expect(project.read("rollup.config.mjs")).toBe("export default [one, two];\n");
});

test("a project whose tools would fail the build is left as it is, and descriptions are not asked of old tools", async () => {
  const project = new Sandbox("7");
  project.write("tsconfig.json", {});
  project.write("package.json", { scripts: { build: "tsc" } });
  project.write("a.ts", "/** Wait. @tool */\nexport function wait(done: () => void) {}\n");
  expect(await project.fail([CLI, "init"])).toMatch(/^a\.ts\(2,\d+\): error TS990/);
  expect(project.read("package.json")).not.toContain("toolwright");

  project.replace("a.ts", "() => void", "boolean");
  await project.succeed([CLI, "init"]);
  expect(await project.succeed([CLI, "build"])).toBe("Built 1 tool.");
});

test("each way to configure Jest gets the transformer in front of its own", async () => {
  const project = new Sandbox("7");
  project.write("tsconfig.json", {});
  project.write("package.json", { scripts: { e2e: "jest --config test/e2e.json" }, jest: { preset: "ts-jest" } });
  project.write("test/e2e.json", { transform: { "\\.css$": "./css.js", "\\.ts$": ["@swc/jest", { a: 1 }] } });
  project.write("jest.web.config.js", 'module.exports = { preset: "jest-expo" };');
  expect(await project.succeed([CLI, "init"])).toContain(
    'In jest.web.config.js, put "\\\\.[cm]?[jt]sx?$": "toolwright/jest"',
  );
  expect(Object.values(JSON.parse(project.read("package.json")).jest.transform)).toEqual([
    ["toolwright/jest", { use: "ts-jest" }],
  ]);
  expect(JSON.parse(project.read("test/e2e.json")).transform).toEqual({
    "\\.css$": "./css.js",
    "\\.ts$": ["toolwright/jest", { use: ["@swc/jest", { a: 1 }] }],
  });
});

describe("a script", () => {
  const facts = { emits: () => true, isOwnScript: (path) => path === "app.js", hasOwnScripts: true, hasPatch: false };
  const NODE = "node --import toolwright/register";

  test.each([
    [
      "rimraf dist && npx tsc -p tsconfig.build.json 2>&1",
      "rimraf dist && toolwright build -p tsconfig.build.json 2>&1",
    ],
    ["tsc -b --watch", "toolwright build --watch"],
    [
      "PORT=1 tsx watch --env-file=.env src/a.ts --port 2",
      `PORT=1 node --watch --import toolwright/register --env-file=.env src/a.ts --port 2`,
    ],
    [
      "cross-env A=b ts-node -T -r tsconfig-paths/register -r dotenv/config a.ts",
      `cross-env A=b ${NODE} -r dotenv/config a.ts`,
    ],
    ["ts-node-dev --respawn --transpile-only a.ts", "node --watch --import toolwright/register a.ts"],
    ['node --import=tsx --test "test/**/*.ts"', `${NODE} --test "test/**/*.ts"`],
    ["node --env-file .env a.ts", `${NODE} --env-file .env a.ts`],
    ["tsx --env-file .env a.ts", `${NODE} --env-file .env a.ts`],
    ["node app.js", `${NODE} app.js`],
    ["nodemon --watch src --exec ts-node src/a.ts", `nodemon --watch src --exec "${NODE}" src/a.ts`],
    ["nodemon --exec 'tsx a.ts'", `nodemon --exec "${NODE} a.ts"`],
    ['concurrently "tsc -w" "nodemon dist/a.js"', 'concurrently "toolwright build --watch" "nodemon dist/a.js"'],
  ])("%s is rewritten", (script, text) => expect(rewriteScript(script, facts)).toEqual({ text, isSure: true }));

  test.each([
    ["tsc --outDir lib", "toolwright build"],
    ["ts-node --project other.json a.ts", `${NODE} a.ts`],
  ])("%s loses a flag, so it is left to the user", (script, text) =>
    expect(rewriteScript(script, facts)).toEqual({ text, isSure: false }),
  );

  test.each([
    "tsc --noEmit",
    "node dist/a.js",
    'echo "a && tsx b.ts"',
    "tsx",
    "node -r ts-node/register node_modules/.bin/jest",
  ])("%s stays", (script) => expect(rewriteScript(script, facts)).toBeUndefined());
});

describe("setJson", () => {
  test.each([
    ['{ "a": { "x": 1 } }', '{ "a": { "x": 1, "b": true } }'],
    ['{ "a": { "b": false } }', '{ "a": { "b": true } }'],
    [
      '{\n    "a": {\n        // None, yet.\n    }\n}',
      '{\n    "a": {\n        // None, yet.\n        "b": true\n    }\n}',
    ],
    ['{\n  "x": 1, // One.\n}', '{\n  "x": 1, // One.\n  "a": { "b": true },\n}'],
    ['{\n  "x": 1 /* , */\n}', '{\n  "x": 1, /* , */\n  "a": { "b": true }\n}'],
    ["", '{ "a": { "b": true } }\n'],
  ])("%j", (before, after) => expect(setJson(before, ["a", "b"], true)).toBe(after));
});
