import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { root } from "../support/packed.ts";

/** Every import under `folder`, of types too. A relative one is given as its path from the root. */
function importsUnder(folder: string) {
  const files = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" });
  const imports = files
    .filter((file) => file.endsWith(".ts"))
    .map((file) => posix.join(folder, file.replaceAll("\\", "/")))
    .flatMap((from) =>
      ts.preProcessFile(readFileSync(join(root, from), "utf8")).importedFiles.map(({ fileName }) => ({
        from,
        to: fileName.startsWith(".") ? posix.join(from, "..", fileName) : fileName,
      })),
    );
  expect(imports).not.toEqual([]);
  return imports;
}

test("the runtime imports neither the transformer nor a compiler", () => {
  expect(importsUnder("runtime").filter(({ to }) => /^(transformer\/|typescript|ts-patch|test\/)/.test(to))).toEqual(
    [],
  );
});

test("the transformer imports only runtime/spec and the decoder from the runtime", () => {
  expect(importsUnder("transformer").filter(({ to }) => /^(runtime\/(?!spec\/|decode\/)|test\/)/.test(to))).toEqual([]);
});

test("runtime/spec imports nothing from outside itself", () => {
  expect(importsUnder("runtime/spec").filter(({ to }) => !to.startsWith("runtime/spec/"))).toEqual([]);
});

/** A folder of the runtime imports only from those before it. The hosts come after `agent`, but for the terminal. */
const LAYERS =
  "spec errors base decode model files tools results policies call toolbox loop providers hosts/terminal agent index.ts".split(
    " ",
  );

test("the runtime's folders import one way", () => {
  const rankOf = (path: string) => {
    const index = LAYERS.findIndex((layer) => `${path}/`.startsWith(`runtime/${layer}/`));
    return index < 0 ? LAYERS.length : index;
  };
  const upward = importsUnder("runtime").filter(
    ({ from, to }) => to.startsWith("runtime/") && rankOf(to) > rankOf(from),
  );
  expect(upward).toEqual([]);
});

test("no file imports itself through others, by types or by import() either", () => {
  const imports = [...importsUnder("runtime"), ...importsUnder("transformer")];
  const acyclic = new Set<string>();
  const cycles: string[] = [];
  function visit(file: string, path: string[]): void {
    if (path.includes(file)) return void cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (acyclic.has(file)) return;
    for (const { to } of imports.filter(({ from }) => from === file)) visit(to, [...path, file]);
    acyclic.add(file);
  }
  for (const { from } of imports) visit(from, []);
  expect(cycles).toEqual([]);
});

test("importing toolwright loads no module of Node's, no other package and not the SDK", () => {
  const loaded = new Set([join(root, "dist/index.js")]);
  const outside: string[] = [];
  for (const path of loaded) {
    const text = readFileSync(path, "utf8");
    expect(text).not.toMatch(/THIRD-PARTY-NOTICES|\beval\(|new Function\(/);
    for (const statement of ts.createSourceFile(path, text, ts.ScriptTarget.Latest).statements) {
      const name: string | undefined = Reflect.get(statement, "moduleSpecifier")?.text;
      if (name?.startsWith(".")) loaded.add(join(path, "..", name));
      else if (name) outside.push(name);
    }
  }
  expect(loaded.size).toBeGreaterThan(1);
  expect(outside).toEqual([]);
});
