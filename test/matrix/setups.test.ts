/** Bad set-ups on the routes that `npm test` does not run. */
import { expect, test } from "vitest";
import { extra, Sandbox, TSPC } from "../routes/sandbox.ts";
import { bundlerProject, EACH_ROUTE, expectedReport, projectFor, reportBy } from "./routes.ts";

/** The routes that pass a set-up's faults on, each in its own way. */
const REPORTERS = EACH_ROUTE.filter(({ name }) =>
  /^(tspc|toolwright build|register|vite build|vite dev|esbuild|webpack|jest with alone|bun)$/.test(name),
);

const codesIn = (output: string) => [...new Set(output.match(/TS\d+/g))];

test.for(REPORTERS)("$name names a misspelt option", async (route) => {
  const project = await projectFor(route);
  project.replace("tsconfig.json", "require_parameter_descriptions", "require_parameter_description");
  const output = await project.fail(route.build, route.program);
  expect(output).toMatch(/tsconfig\.json\(15,9\): error TS990403: .*Did you mean "requireParameterDescriptions"/);
  expect(codesIn(output)).toEqual(["TS990403"]);
});

test.for(REPORTERS.filter(({ name }) => !/^(tspc|toolwright)/.test(name)))(
  "$name refuses tools in a file outside the tsconfig",
  async (route) => {
    const project = await projectFor(route);
    project.replace("tsconfig.json", '["src"]', '["src/types"]');
    expect(await project.fail(route.build, route.program)).toMatch(
      /src\/tools\.ts\(11,4\): error TS990407: .*"include"/,
    );
  },
);

test("ts-patch 3 reports an entry without transformProgram", async () => {
  const project = new Sandbox("5.9", "all-forms");
  project.replace("tsconfig.json", '"transformProgram": true,', "");
  expect(await project.fail([TSPC])).toMatch(/^tsconfig\.json\(13,22\): error TS990402: .*\n$/);
});

test("a loader that changes a file before toolwright sees it fails the build", async () => {
  const project = bundlerProject("7");
  project.replace("webpack.cjs", '["toolwright/loader"]', '["toolwright/loader", "./banner.cjs"]');
  project.write("banner.cjs", 'module.exports = (code) => "// Ours.\\n" + code;');
  expect(await project.fail(["webpack.cjs", "--loader"])).toMatch(/src\/tools\.ts\(1,1\): error TS990408/);
});

test("a patched compiler that is asked for one file with no types refuses its tools", async () => {
  const project = bundlerProject("6");
  project.link("ts-loader", extra("ts-loader"));
  const loader =
    '{ loader: "ts-loader", options: { compiler: require.resolve("ts-patch/compiler"), transpileOnly: true } }';
  project.replace("webpack.cjs", '"esbuild-loader"', loader);
  project.replace("webpack.cjs", '[require("toolwright/webpack")()]', "[]");
  expect(await project.fail(["webpack.cjs"])).toContain("TS990409");
});

test.for([true, false])("ts-loader is sound behind the plugin, with transpileOnly %s", async (transpileOnly) => {
  const project = bundlerProject("6");
  project.link("ts-loader", extra("ts-loader"));
  const options = `{ compiler: require.resolve("typescript"), transpileOnly: ${transpileOnly}, compilerOptions: { module: "preserve", noUnusedLocals: true } }`;
  project.replace("webpack.cjs", '"esbuild-loader"', `{ loader: "ts-loader", options: ${options} }`);
  expect(await reportBy(project, { build: ["webpack.cjs"], output: "dist" })).toBe(await expectedReport());
});

test("an unknown option of a bundler plugin is refused", async () => {
  const project = bundlerProject("7");
  project.replace("esbuild.mjs", "toolwright()", 'toolwright({ tsConfig: "." })');
  expect(await project.fail(["esbuild.mjs"])).toMatch(/TS990412: .*Did you mean "tsconfig"/);
});

const ROLLUP = ["node_modules/rollup/dist/bin/rollup", "-c"];

test("an esbuild plugin that loads a file before toolwright fails the build", async () => {
  const project = bundlerProject("7");
  const load = '({ path }) => ({ contents: readFileSync(path), loader: "ts" })';
  const plugin = `{ name: "other", setup: (build) => build.onLoad({ filter: /tools\\.ts$/ }, ${load}) }`;
  project.replace("esbuild.mjs", "[toolwright()]", `[${plugin}, toolwright()]`);
  project.replace("esbuild.mjs", "import entries", 'import { readFileSync } from "node:fs";\nimport entries');
  expect(await project.fail(["esbuild.mjs"])).toMatch(/src\/tools\.ts\(1,1\): error TS990416/);
});

test("a Rollup plugin that loads a file without its comments fails the build", async () => {
  const project = bundlerProject("7");
  project.write("src/bare.ts", "/** Ping. @tool */\nexport function ping() {}");
  const plugin = '{ name: "other", load: () => "export function ping() {}" }';
  const config = `{ input: "src/bare.ts", plugins: [${plugin}, toolwright()] }`;
  project.write("rollup.config.mjs", `import toolwright from "toolwright/rollup";\nexport default ${config};`);
  expect(await project.fail(ROLLUP)).toMatch(/src\/bare\.ts\(1,1\): error TS990408/);
});

test("tools in a component, or in JavaScript outside the project, get a warning", async () => {
  const project = bundlerProject("7");
  const code = "/** Ping. @tool */\nexport function ping() {}";
  project.write("extra/Page.vue", `<script>\n${code}\n</script>`);
  project.write("extra/Quiet.vue", '<script>/** Quiet. */</script>\n<Bar\n  @tool="pick" />');
  project.write("extra/main.js", `import "./Page.vue";\nimport "./Quiet.vue";\n${code}`);
  const plugin = '{ name: "vue", transform: (code, id) => (id.endsWith(".vue") ? "" : null) }';
  const config = `{ input: "extra/main.js", plugins: [${plugin}, toolwright()] }`;
  project.write("rollup.config.mjs", `import toolwright from "toolwright/rollup";\nexport default ${config};`);
  const { status, output } = await project.run(ROLLUP);
  expect(status, output).toBe(0);
  expect(output).toMatch(/extra\/Page\.vue\(2,11\): warning TS990417/);
  expect(output).toMatch(/extra\/main\.js\(3,11\): warning TS990418/);
  expect(output).not.toContain("Quiet");
});
