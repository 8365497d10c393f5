import { expect, test } from "vitest";
import { dropDescription, MISSING_NOTE, setMaximum } from "../routes/all-forms.ts";
import { CLI, eventually, extra, own, Sandbox, type Version } from "../routes/sandbox.ts";
import { expectedReport } from "./routes.ts";
import { freePort } from "./servers.ts";

const NEXT = "node_modules/next/dist/bin/next";

function linkNext(project: Sandbox) {
  for (const name of ["next", "react", "react-dom", "@types/react"]) project.link(name, extra(name));
  project.link("@types/node", own("@types/node"));
}

async function init(project: Sandbox) {
  expect(await project.succeed([CLI, "init"])).toContain("next.config.mjs: added toolwright/loader");
  // Turbopack follows no link that leaves its root.
  project.replace("next.config.mjs", "turbopack: {", 'turbopack: { root: "/",');
}

/** A Next.js app around the fixture, set up by `toolwright init`. */
async function nextProject(version: Version) {
  const project = new Sandbox(version, "all-forms", "next");
  linkNext(project);
  // Turbopack does not take "./a.js" to mean "./a.ts".
  for (const name of ["src/report.ts", "src/tools.ts", "src/types/index.ts"]) {
    project.write(name, project.read(name).replaceAll('.js";', '";'));
  }
  project.configure({ module: "esnext", moduleResolution: "bundler", rootDir: undefined, noEmit: true });
  project.replace("tsconfig.json", '"src"', '"src", "app"');
  await init(project);
  return project;
}

async function serve(project: Sandbox, command: string) {
  const port = await freePort();
  const server = project.start([NEXT, command, "--hostname", "127.0.0.1", "--port", `${port}`]);
  await eventually(() => server.output).toContain("Ready");
  const get = async () => (await fetch(`http://127.0.0.1:${port}/api/tools`)).text();
  return { server, get };
}

/** But for each spec's hash of its file, whose imports are spelt otherwise here. */
async function expectSameBytes(report: string) {
  const withoutHash = (text: string) => text.replace(/\\"source\\":\\"[\w-]+\\"/g, "");
  expect(withoutHash(report)).toBe(withoutHash(await expectedReport()));
}

test("next build on 6 serves the same bytes, and fails on a lost description", async () => {
  const project = await nextProject("6");
  expect(await project.succeed([NEXT, "build"])).toContain("Turbopack");
  await expectSameBytes(await (await serve(project, "start")).get());
  dropDescription(project);
  expect(await project.fail([NEXT, "build"])).toMatch(MISSING_NOTE);
});

test("next dev on 7 serves the same bytes, and follows each save", async () => {
  const project = await nextProject("7");
  const { server, get } = await serve(project, "dev");
  await expectSameBytes(await get());
  for (const maximum of [6, 7, 8]) {
    setMaximum(project, maximum);
    await eventually(get).toContain(`"maximum":${maximum}`);
  }
  dropDescription(project);
  await eventually(get).not.toContain("inputSchema");
  await eventually(() => server.output).toMatch(MISSING_NOTE);
});

test("next dev follows changes in files that no tool was read from", async () => {
  const project = await nextProject("7");
  const addition = (name: string, member: string) =>
    `export {};\ndeclare module "./types/order" { interface Order { /** ${name}. */ ${member}?: boolean } }`;
  project.write("src/unrelated.ts", "export {};");
  const { get } = await serve(project, "dev");
  await expectSameBytes(await get());

  project.write("src/unrelated.ts", addition("From an old file", "gift"));
  await eventually(get).toContain("From an old file.");
  project.write("src/new.ts", addition("From a new file", "rush"));
  await eventually(get).toContain("From a new file.");
});

test("a loader's process that is handed only some files of each build is never stale", async () => {
  const project = new Sandbox("7");
  project.write("tsconfig.json", { compilerOptions: { strict: true, types: [] }, include: ["src"] });
  project.write("src/order.ts", "export interface Order { id: string }");
  for (const name of ["ship", "bill"]) {
    project.write(`src/${name}.ts`, `import type { Order } from "./order";\n/** Go. @tool */ function go(o: Order) {}`);
  }
  project.write(
    "worker.cjs",
    `const fs = require("node:fs");
    const context = { getOptions: () => ({}), addDependency() {}, addContextDependency() {} };
    const load = (path, callback) =>
      require("toolwright/loader").call({ ...context, resourcePath: fs.realpathSync(path), callback }, fs.readFileSync(path, "utf8"));
    load("src/ship.ts", () => {});
    fs.writeFileSync("src/order.ts", "export interface Order { id: number }");
    load("src/ship.ts", () => {});
    fs.writeFileSync("src/more.ts", 'export {}; declare module "./order" { interface Order { rush?: boolean } }');
    load("src/bill.ts", (error, code) => console.log(error ?? code));`,
  );
  expect(await project.succeed(["worker.cjs"])).toContain("rush");
});

test("next dev serves a project of JavaScript", async () => {
  const project = new Sandbox("7", "javascript");
  linkNext(project);
  const route =
    'import { report } from "../../../src/report.js";\nexport const GET = async () => new Response(await report());';
  project.write("app/api/tools/route.js", route);
  project.write("package.json", { type: "module", scripts: { dev: "next dev" } });
  await init(project);
  const { get } = await serve(project, "dev");
  expect(JSON.parse(await get()).results).toEqual(["2 slow none", "N1", 8, 2024]);
});
