/** Runs the analysis on both compiler adapters, with "toolwright" resolved to this checkout's source. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import * as ast from "typescript-7/ast";
import * as sync from "typescript-7/sync";
import { createJsCompiler } from "../../transformer/compiler/ts6.ts";
import { createNativeCompiler } from "../../transformer/compiler/ts7.ts";
import { analyzeFiles } from "../../transformer/phases.ts";
import type { FileAnalysis, ProjectOptions } from "../../transformer/result.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url)).replace(/\/$/, "");

export const COMPILER_OPTIONS = {
  strict: true,
  target: "es2022",
  module: "preserve",
  lib: ["es2023", "esnext.disposable"],
  types: ["node"],
  typeRoots: [`${root}/node_modules/@types`],
  paths: { toolwright: [`${root}/runtime/index.ts`] },
  allowImportingTsExtensions: true,
  skipLibCheck: true,
  noEmit: true,
};

export interface Settings extends Partial<ProjectOptions> {
  compilerOptions?: object;
}

const parsed = new Map<string, ts.SourceFile | undefined>();

export function createProgram(fileNames: string[], compilerOptions?: object): ts.Program {
  const { options } = ts.convertCompilerOptionsFromJson({ ...COMPILER_OPTIONS, ...compilerOptions }, root);
  const host = ts.createCompilerHost(options);
  const read = host.getSourceFile;
  host.getSourceFile = (fileName, ...rest) => {
    if (!fileName.includes("/node_modules/") || !fileName.startsWith(root)) return read(fileName, ...rest);
    if (!parsed.has(fileName)) parsed.set(fileName, read(fileName, ...rest));
    return parsed.get(fileName);
  };
  return ts.createProgram(fileNames, options, host);
}

/** Writes files into a new folder, which is removed once `use` returns. */
export function inFolder<T>(files: Record<string, string>, use: (folder: string) => T): T {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "toolwright-")));
  try {
    for (const [name, text] of Object.entries({ "package.json": '{ "name": "sample" }', ...files })) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    return use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function analyzePaths(version: 6 | 7, fileNames: string[], settings: Settings = {}): Map<string, FileAnalysis> {
  const { compilerOptions, ...given } = settings;
  const options: ProjectOptions = { requireParameterDescriptions: false, docstringFormat: "auto", ...given };
  if (version === 6)
    return analyzeFiles(createJsCompiler(ts, createProgram(fileNames, compilerOptions)), fileNames, options);
  const config = JSON.stringify({ compilerOptions: { ...COMPILER_OPTIONS, ...compilerOptions }, files: fileNames });
  return inFolder({ "tsconfig.json": config }, (folder) => {
    const api = new sync.API({ cwd: folder });
    try {
      const path = join(folder, "tsconfig.json");
      const project = api.createSnapshot({ openProjects: [path] }).getConfiguredProject(path) as sync.Project;
      const results = analyzeFiles(createNativeCompiler({ sync, ast }, api, project), fileNames, options);
      // `dependencies` asks the compiler, so it is read before the compiler closes.
      return new Map([...results].map(([fileName, result]) => [fileName, { ...result }]));
    } finally {
      api.close();
    }
  });
}

/** Analyses `main.ts` among `files`, or a lone source text. Throws if the two adapters disagree. */
export function analyzeSource(files: string | Record<string, string>, settings?: Settings): FileAnalysis {
  return inFolder(typeof files === "string" ? { "main.ts": files } : files, (folder) => {
    const main = join(folder, "main.ts");
    const [js, native] = ([6, 7] as const).map((version) => ({ ...analyzePaths(version, [main], settings).get(main) }));
    const [first, second] = [js, native].map((each) => JSON.stringify({ ...each, dependencies: undefined }));
    if (first !== second) throw new Error(`The adapters disagree.\nTypeScript 6: ${first}\nTypeScript 7: ${second}`);
    return js as FileAnalysis;
  });
}
