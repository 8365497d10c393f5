import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ts from "typescript";
import { afterAll, describe, expect, test } from "vitest";
import { install, manifest, pack, root } from "../support/packed.ts";
import { EXPORTS } from "./exports.ts";

const project = mkdtempSync(join(tmpdir(), "toolwright package "));
const tarball = pack(project);
install(tarball, project, [...Object.keys(manifest.peerDependencies ?? {}), "@types/node"]);
afterAll(() => rmSync(project, { recursive: true }));

function expectToPass(program: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(join(root, "node_modules/.bin", program), args, { encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
}

const evaluate = (code: string) =>
  JSON.parse(execFileSync(process.execPath, ["-e", code], { cwd: project, encoding: "utf8" }));

test("publint finds nothing", () => expectToPass("publint", "run", tarball, "--strict"));

test("types match the code for import, require and bundlers", () => {
  const esmOnly = Object.keys(manifest.exports).filter((path) => {
    const conditions = manifest.exports[path];
    return typeof conditions === "string" ? conditions.endsWith(".js") : conditions.import && !conditions.require;
  });
  expectToPass("attw", tarball, "--profile", "node16", "--exclude-entrypoints", "./package.json", ...esmOnly);
});

test("the tarball holds only the build, the manifest, the licence and the README", () => {
  const paths = execFileSync("tar", ["-tzf", tarball], { encoding: "utf8" }).trim().split("\n");
  const allowed = /^package\/(dist\/.*|(\w+\/)?package\.json|LICENSE|README\.md)$/;
  expect(paths.filter((path) => !allowed.test(path))).toEqual([]);
  expect(paths).toContain("package/dist/THIRD-PARTY-NOTICES.txt");
});

describe.each(Object.entries(EXPORTS))("%s", (specifier, names) => {
  test("import gives the pinned names", () => {
    const code = `import("${specifier}").then((all) => console.log(JSON.stringify(Object.keys(all).sort())))`;
    expect(evaluate(code)).toEqual(names);
  });

  test("require gives the same", () => {
    expect(evaluate(`console.log(JSON.stringify(Object.keys(require("${specifier}")).sort()))`)).toEqual(names);
  });
});

describe.each(["mts", "cts"])("the declarations, seen from a .%s file", (extension) => {
  const file = join(project, `consumer.${extension}`);
  const lines = Object.keys(EXPORTS).map((specifier, index) => `export * as entry${index} from "${specifier}";`);
  writeFileSync(file, lines.join("\n"));
  const program = ts.createProgram([file], {
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ES2022,
    strict: true,
    types: ["node"],
    typeRoots: [join(project, "node_modules/@types")],
  });

  test("compile without skipLibCheck, and without the Anthropic SDK", () => {
    const ours = program.getSourceFiles().filter(({ fileName }) => fileName.includes("toolwright package "));
    expect(ours.length).toBeGreaterThan(lines.length);
    const faults = ours.flatMap((each) => program.getSemanticDiagnostics(each));
    expect(faults.map((fault) => ts.flattenDiagnosticMessageText(fault.messageText, "\n"))).toEqual([]);
  });

  test("give each public name a doc comment", () => {
    const checker = program.getTypeChecker();
    const exportsOf = (module: ts.Symbol) =>
      checker.getExportsOfModule(module).map((each) => checker.getAliasedSymbol(each));
    const consumer = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.Node) as ts.Symbol;
    const names = exportsOf(consumer).flatMap(exportsOf);
    expect(names.map(({ name }) => name)).toContain("Agent");
    expect(names.filter((each) => each.getDocumentationComment(checker).length === 0).map(({ name }) => name)).toEqual(
      [],
    );
  });
});
