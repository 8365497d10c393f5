/** A package of tools, built with toolwright and used by a consumer that has another copy of it. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, Sandbox, tarball } from "../routes/sandbox.ts";
import { install, root } from "../support/packed.ts";

const TSC = "node_modules/typescript/bin/tsc";
const fixture = (name: string) => join(root, "fixtures/published", name);

function projectOf(name: string, type: string, compilerOptions: object): Sandbox {
  const project = new Sandbox("7");
  cpSync(fixture("shop"), project.folder, { recursive: true });
  cpSync(fixture(name), project.folder, { recursive: true });
  project.write("package.json", { ...JSON.parse(project.read("package.json")), name, type });
  project.configure(compilerOptions);
  return project;
}

async function consumerOf(shop: Sandbox, type: string, file: string): Promise<Sandbox> {
  await shop.succeed([CLI, "build"]);
  const consumer = projectOf("consumer", type, {});
  consumer.replace("tsconfig.json", "index.ts", file);
  for (const name of ["package.json", "dist"]) {
    cpSync(shop.path(name), consumer.path(`node_modules/shop/${name}`), { recursive: true });
  }
  install(tarball(), consumer.path("node_modules/shop"));
  return consumer;
}

test.each([
  { shop: "module", experimentalDecorators: false, consumer: "commonjs", build: [TSC] },
  { shop: "commonjs", experimentalDecorators: true, consumer: "module", build: [TSC] },
  { shop: "module", experimentalDecorators: true, consumer: "module", build: [CLI, "build"] },
])(
  "a $shop package, experimentalDecorators $experimentalDecorators, works in a $consumer consumer built by $build",
  async ({ shop, experimentalDecorators, consumer: type, build }) => {
    const consumer = await consumerOf(projectOf("shop", shop, { experimentalDecorators }), type, "main.ts");
    await consumer.succeed(build);
    expect(JSON.parse(await consumer.succeed(["dist/main.js"]))).toEqual({
      offered: ["price", "year", "count", "pay", "payBack"],
      asked: ["pay", "payBack"],
      seen: ["2", "2030", "95", "2", "No gold.", "45", "refunded A1"],
      left: ["payBack"],
    });
  },
);

test("a consumer cannot lose a package's pause, or expose its unmarked method, by a slip", async () => {
  const consumer = await consumerOf(projectOf("shop", "module", {}), "module", "slips.ts");
  await consumer.succeed([CLI, "build"]);
  expect(JSON.parse(await consumer.succeed(["dist/slips.js"]))).toEqual({
    marked: "lost-pause",
    unmarked: "count pay?",
    defaults: "count pay?",
    copy: "refund?",
  });
});

test("a package's pausing functions guard themselves, whichever copy of toolwright runs the call", async () => {
  const consumer = await consumerOf(projectOf("shop", "commonjs", {}), "module", "wrappers.ts");
  await consumer.succeed([CLI, "build"]);
  expect(JSON.parse(await consumer.succeed(["dist/wrappers.js"]))).toEqual({
    isTrackedWithNoPause: false,
    loadedLate: "lost-pause",
    function: "lost-pause",
    wrapped: "lost-pause",
    method: "lost-pause",
    fromConstructor: "lost-pause",
    fromOurOptions: "lost-pause",
    underTheirCopy: "lost-pause",
    noPause: 100,
    outside: "refunded A1",
    narrowed: "invalid-option",
  });
});

test.each([false, true])("a decorator that plain tsc compiled says so, experimentalDecorators %s", async (isLegacy) => {
  const shop = projectOf("shop", "module", { experimentalDecorators: isLegacy });
  shop.write(
    "index.ts",
    'import { ToolKit, tool } from "toolwright";\nclass Till extends ToolKit { @tool count() {} }',
  );
  await shop.succeed([TSC]);
  expect(await shop.fail(["dist/index.js"])).toContain('The @tool decorator on "count" was not compiled by toolwright');
});
