/** `init` on projects as their makers' templates and guides set them up. Each script must end in a call of a tool. */
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, eventually, extra, own, Sandbox, starter, tarball, type Version } from "../routes/sandbox.ts";
import { root } from "../support/packed.ts";
import { NODES } from "./nodes.ts";

const CALLED = "Hello, Ada. Their name.";

/** Nest 12, and Jest's `require` of its ES modules, need a later Node than 20. */
const NODE_24 = NODES.findLast(({ name }) => name.startsWith("24."))?.path;

/** Links the packages that the project depends on, and their commands, as an install would. */
function link(project: Sandbox, names: string[]) {
  mkdirSync(project.path("node_modules/.bin"), { recursive: true });
  for (const name of names) {
    const source = [starter, own, extra].map((place) => place(name)).find(existsSync) as string;
    if (!project.has(`node_modules/${name}`)) project.link(name, source);
    const { bin = {} } = JSON.parse(readFileSync(project.path(`node_modules/${name}/package.json`), "utf8"));
    for (const [command, path] of Object.entries(typeof bin === "string" ? { [name]: bin } : bin)) {
      symlinkSync(`../${name}/${path}`, project.path(`node_modules/.bin/${command}`));
    }
  }
}

function open(version: Version, ...fixtures: string[]) {
  const project = new Sandbox(version, ...fixtures);
  chmodSync(project.path(CLI), 0o755);
  const { dependencies, devDependencies } = JSON.parse(project.read("package.json"));
  link(project, Object.keys({ ...dependencies, ...devDependencies }));
  return project;
}

const script = (name: string) => ["run", "--silent", name];

async function init(project: Sandbox) {
  const printed = await project.succeed([CLI, "init"]);
  expect(await project.succeed([CLI, "init"])).toContain("Nothing was changed.");
  return printed;
}

/** `guest` is the file of the tool's type, in which only a comment changes. */
async function expectDevToFollow(project: Sandbox, guest = "src/guest.ts") {
  const dev = project.start(script("dev"), "npm");
  await eventually(() => dev.output).toContain(CALLED);
  // Some watchers start only after their first build, and do not say when. So the save is repeated, ever more rarely.
  let polls = 0;
  const saveAndRead = () => {
    const isDue = [0, 30, 150].includes(polls++);
    if (isDue) project.write(guest, project.read(guest).replace(/Their \w+/, `Their nickname${polls}`));
    return dev.output;
  };
  await eventually(saveAndRead).toContain("Their nickname");
  await dev.stop();
}

async function expectScriptsToWork(project: Sandbox) {
  await project.succeed(script("build"), "npm");
  expect(await project.succeed(script("start"), "npm")).toContain(CALLED);
  await project.succeed(script("test"), "npm");
  await expectDevToFollow(project);
}

test("Express with ts-node, nodemon and ts-jest, and no strictNullChecks", async () => {
  const project = open("6", "greeting", "starters/express");
  await init(project);
  expect(project.read("tsconfig.json")).not.toContain("strictNullChecks");
  expect(await project.succeed(script("serve"), "npm")).toBe(CALLED);
  await expectScriptsToWork(project);
});

test.for([
  { name: "tsx", version: "7" },
  { name: "tsup", version: "7" },
  { name: "tsdown", version: "6" },
  { name: "vite", version: "7" },
] as const)("$name", async ({ name, version }) => {
  const project = open(version, "greeting", `starters/${name}`);
  expect(await project.fail(script("test"), "npm")).toMatch(/greet.*toolwright (build|init)/s);
  await init(project);
  await expectScriptsToWork(project);
  if (name !== "tsdown") return;
  // The watcher may have been stopped after it had emptied the folder.
  await project.succeed(script("build"), "npm");
  expect(project.read("dist/greet.d.mts")).toContain("function greet(guest: Guest): string;");
});

test("tsup with SWC for decorators fails with the plugin, and init leaves its build green", async () => {
  const project = open("7", "greeting", "starters/tsup");
  link(project, ["@swc/core"]);
  project.configure({ experimentalDecorators: true, emitDecoratorMetadata: true });
  expect(await init(project)).toContain("tsup gives each file to SWC");
  await project.succeed(script("build"), "npm");

  project.configure({ emitDecoratorMetadata: false });
  await init(project);
  await project.succeed(script("build"), "npm");
  expect(await project.succeed(script("start"), "npm")).toBe(CALLED);

  project.configure({ emitDecoratorMetadata: true });
  expect(await project.fail(script("build"), "npm")).toMatch(/src\/greet\.ts\(1,1\): error TS990416: .*tsdown/);
});

test("tsdown keeps decorator metadata beside the tools", async () => {
  const project = open("6", "greeting", "starters/tsdown");
  project.configure({ experimentalDecorators: true, emitDecoratorMetadata: true });
  const service = "const mark: ClassDecorator = () => {};\n@mark export class Service { constructor(at: Date) {} }";
  project.write("src/greet.ts", `${project.read("src/greet.ts")}\n${service}`);
  await init(project);
  await project.succeed(script("build"), "npm");
  expect(await project.succeed(script("start"), "npm")).toContain(CALLED);
  const written = readdirSync(project.path("dist")).map((name) => project.read(`dist/${name}`));
  expect(written.join()).toContain("design:paramtypes");
});

test.for(["6", "7"] as const)("plain JavaScript in CommonJS, on TypeScript %s", async (version) => {
  const project = open(version, "starters/javascript");
  expect(await init(project)).toContain('move it to "dependencies"');
  expect(await project.succeed(script("start"), "npm")).toBe(CALLED);
  await project.succeed(script("test"), "npm");
  await expectDevToFollow(project, "src/guest.js");
});

test("a pnpm workspace, set up from its root", async () => {
  const project = new Sandbox(undefined, "starters/workspace");
  const greeting = new Sandbox(undefined, "greeting");
  cpSync(greeting.folder, project.path("packages/tools"), { recursive: true });
  cpSync(tarball(), project.path("toolwright.tgz"));
  link(project, ["pnpm"]);
  const pnpm = (...args: string[]) => project.succeed(args, project.path("node_modules/.bin/pnpm"));
  const store = join(root, ".cache/pnpm");
  await pnpm("install", "--ignore-scripts", "--prefer-offline", "--store-dir", store, "--filter", "./packages/*");

  const printed = await project.succeed([`packages/app/${CLI}`, "init"]);
  expect(printed).toContain('packages/tools/package.json: set scripts.build to "toolwright build"');
  expect(project.has("tsconfig.json")).toBe(false);
  await pnpm("build");
  expect(await pnpm("start")).toContain(`${CALLED} Hello, Grace`);
  await pnpm("test");
  const dev = project.start(script("dev"), "npm");
  await eventually(() => dev.output).toContain(`${CALLED} Hello, Grace`);
});

describe.skipIf(!NODE_24)("NestJS, with a service injected into the tool's class", () => {
  function nestProject() {
    const project = open("6", "starters/nest");
    project.node = NODE_24 as string;
    link(project, ["@swc/core", "@swc/cli", "@swc/jest", "@rspack/core", "webpack-node-externals"]);
    return project;
  }

  test("with tsc and ts-jest", async () => {
    const project = nestProject();
    await init(project);
    await expectScriptsToWork(project);
    project.replace("src/greeter.ts", "guest: Guest", "guest: Guest, callback: () => void");
    expect(await project.fail(script("build"), "npm")).toMatch(/src\/greeter\.ts\(\d+,\d+\): error TS990.*TS990415/s);
  });

  test("with SWC, after the change that init asks for", async () => {
    const project = nestProject();
    const jsc = { parser: { syntax: "typescript", decorators: true }, transform: { decoratorMetadata: true } };
    project.replace("jest.config.ts", '"ts-jest"', JSON.stringify(["@swc/jest", { jsc }]));
    project.replace("nest-cli.json", '"deleteOutDir"', '"builder": "swc", "deleteOutDir"');
    expect(await init(project)).toMatch(/set compilerOptions.builder to "tsc" in nest-cli.json, and .*"rspack"/);
    project.replace("nest-cli.json", '"swc"', '"rspack"');
    await init(project);
    await expectScriptsToWork(project);
  });

  test("with SWC in a script, after the change that init prints", async () => {
    const project = nestProject();
    project.replace("package.json", '"nest start"', '"nest start -b swc"');
    expect(await project.fail(script("start"), "npm")).toMatch(/@tool.*toolwright (build|init)/s);
    const [, command] = /To compile tools, change scripts.start to (".*?"), and/.exec(await init(project)) ?? [];
    project.replace("package.json", '"nest start -b swc"', command);
    await init(project);
    expect(await project.succeed(script("start"), "npm")).toContain(CALLED);
  });
});

test("it installs beside an old AI SDK, and refuses an old compiler by name", async () => {
  const project = new Sandbox();
  const packages = ["ai@5", "typescript@5.4", tarball()];
  await project.succeed(["install", "--prefer-offline", "--ignore-scripts", "--no-audit", ...packages], "npm");
  expect(await project.fail([CLI, "init"])).toMatch(/^error TS990404: .*has 5\.4\.\d.*npm install.*\n$/);
});
