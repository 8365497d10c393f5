/** Compiles every TypeScript block of the README, the manual and each released manual on the packed package, and runs it. */
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { install, pack, root } from "../support/packed.ts";
import { standIn } from "../support/stand-in/vitest.ts";

const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)];
const released = readdirSync(join(root, "fixtures/manuals")).map((name) => `fixtures/manuals/${name}`);
const read = (page: string) => readFileSync(join(root, page), "utf8");

/** A `text` block right after a `ts` block is what that prints. */
const blocks = [...pages, ...released].flatMap((page) =>
  [...read(page).matchAll(/^```ts\n(.*?)^```$(?:\n\n```text\n(.*?)^```$)?/gms)].map(([, code, printed], index) => ({
    name: `${page.replace(/^.*\/|\.md$/g, "")}-${index + 1}`,
    code,
    printed,
  })),
);
const failing = blocks.filter(({ code }) => code.startsWith("// Does not build"));
const running = blocks.filter(({ code }) => !/^\/\/ (Does not build|Needs)/.test(code));

// Inside the checkout, where the compiler and the optional peers are found.
mkdirSync(join(root, ".cache"), { recursive: true });
const folder = mkdtempSync(join(root, ".cache/docs-"));
afterAll(() => rmSync(folder, { recursive: true }));

const node = (args: string[], env = {}) =>
  promisify(execFile)(process.execPath, args, { cwd: folder, env: { HOME: folder, ...env } });

let errors: string[];
beforeAll(async () => {
  install(pack(folder), folder);
  const plugins = [{ transform: "toolwright/transformer", transformProgram: true, requireParameterDescriptions: true }];
  const compilerOptions = { module: "nodenext", target: "es2022", lib: ["esnext"], types: ["node"], strict: true };
  const config = { compilerOptions: { ...compilerOptions, skipLibCheck: true, plugins }, include: ["*.ts"] };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
  writeFileSync(join(folder, "package.json"), '{ "name": "docs", "type": "module" }');
  for (const { name, code } of blocks) writeFileSync(join(folder, `${name}.ts`), code);
  const { stdout } = await node(["node_modules/toolwright/dist/cli.js", "build"]).catch((error) => error);
  errors = stdout.split("\n").filter((line) => / TS\d+:/.test(line));
}, 180_000);

test("the blocks that say so fail the build, and no other does", () => {
  const names = new Set(errors.map((line) => line.replace(/\.ts\(.*/, "")));
  expect([...names].sort(), errors.join("\n")).toEqual(failing.map(({ name }) => name).sort());
  for (const { printed } of failing.filter((block) => block.printed)) {
    expect(errors.join(" ")).toContain(
      printed
        .replace(/^.*?error/, "")
        .replace(/\s+/g, " ")
        .trim(),
    );
  }
});

describe("runs", () => {
  test.each(running)("$name", async ({ name, printed }) => {
    const { env } = await standIn(() => "A scripted answer.");
    const { stdout, stderr } = await node([`${name}.js`], env);
    expect(stderr).toBe("");
    if (printed) expect(stdout).toBe(printed);
  });
});

test("every link between pages leads to a file and a heading", () => {
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*\.md)?(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
      target: path ? join(page, "..", path) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(20);
  for (const { target, anchor } of links)
    expect(anchorsOf(target), target).toContainEqual(anchor ?? expect.any(String));
});
