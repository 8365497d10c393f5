/** The toolchain of TypeScript 7, a native program that answers from another process. */
import { dirname } from "node:path";
import type * as Fs from "typescript-7/fs";
import type * as Sync from "typescript-7/sync";
import { kindReader, type SourceFile } from "../compiler/syntax.ts";
import { createNativeCompiler, type NativeModules } from "../compiler/ts7.ts";
import { isInstalled } from "../source/packages.ts";
import type { Inputs } from "./inputs.ts";
import { NativeBuilder } from "./native-builder.ts";
import { nativeReports } from "./native-reports.ts";
import type { Program, Toolchain } from "./toolchain.ts";

export interface NativeApi extends NativeModules {
  fs: typeof Fs;
}

/** What the states of one program have in common. */
interface Lineage {
  modules: NativeApi;
  api: Sync.API;
  configFile: string;
  /** Runs `work`, in which the compiler looks for files, so that the program's inputs learn of each. */
  watching<Result>(work: () => Result): Result;
}

/** The program as the user set it up, and as tools are read from it. In most projects they are the same. */
interface Snapshots {
  own: Sync.Snapshot;
  strict: Sync.Snapshot;
}

/** Without `strictNullChecks` no type holds null or undefined, so tools are read under a tsconfig that has it on. */
function withNullChecks({ modules, api, configFile }: Lineage, own: Sync.Snapshot): Snapshots {
  const { strictNullChecks, strict } = (own.getConfiguredProject(configFile) as Sync.Project).parsedCommandLine.options;
  if (strictNullChecks ?? strict ?? true) return { own, strict: own };
  const config = api.readConfigFile(configFile).config as { compilerOptions?: object };
  const text = JSON.stringify({ ...config, compilerOptions: { ...config.compilerOptions, strictNullChecks: true } });
  const fileSystem = modules.fs.createFileSystemLayer([[configFile, text]]);
  return { own, strict: own.update({ fileSystem, ensurePrograms: true }) };
}

/** The state before an update, and the files that the update changes. */
interface Before {
  builder: NativeBuilder;
  fileNames: readonly string[];
  compiled: readonly string[];
  changed: readonly string[];
}

function programIn(lineage: Lineage, snapshots: Snapshots, before?: Before): Program {
  const { modules, api, configFile, watching } = lineage;
  const project = snapshots.own.getConfiguredProject(configFile) as Sync.Project;
  const { program } = project;
  const { options, fileNames: rootFiles } = project.parsedCommandLine;
  const fileNames = program.getSourceFileNames();
  const roots = new Set<string>(rootFiles);
  // A composite project lists all its files, so any other source belongs to a project that it refers to.
  const isCompiled = (fileName: string): boolean =>
    !/\.d\.([^./]+\.)?[cm]?ts$/.test(fileName) &&
    (roots.has(fileName) ||
      (!options.composite &&
        !isInstalled(fileName) &&
        !program.getSourceFileMetadata(fileName)?.isFromExternalLibrary));
  const hasSameFiles = before?.fileNames.join("\n") === fileNames.join("\n");
  const compiled = before && hasSameFiles ? before.compiled : fileNames.filter(isCompiled);
  const builder = new NativeBuilder(modules.fs, snapshots.own, project, compiled);
  if (before && hasSameFiles) builder.continueFrom(before.builder, before.changed);
  const compiler = createNativeCompiler(
    modules,
    api,
    snapshots.strict.getConfiguredProject(configFile) as Sync.Project,
  );
  // The standard library comes first, and all of it is in one folder.
  const [first = ""] = fileNames;
  const libraryFolder = compiler.isStandardLibrary(first) ? dirname(first) : undefined;
  return {
    compiler,
    fileNames,
    ownFiles: compiled.filter((fileName) => !fileName.endsWith(".json")),
    isLibrary: (fileName) => dirname(fileName) === libraryFolder,
    update(changed) {
      const next = (snapshot: Sync.Snapshot): Sync.Snapshot =>
        watching(() => snapshot.update({ fileNotifications: { changed: [...changed] }, ensurePrograms: true }));
      const own = next(snapshots.own);
      const strict = snapshots.strict === snapshots.own ? own : next(snapshots.strict);
      return programIn(lineage, { own, strict }, { builder, fileNames, compiled, changed });
    },
    limitTo(find) {
      // JSX imports its runtime with no statement that shows it.
      if (!options.jsxImportSource) builder.limitTo(find);
    },
    check: () => builder.check(),
    build: (results, hasErrors) => builder.build(results, hasErrors),
    ahead: { emit: (results) => void builder.emit(results), trustTypes: () => builder.trustTypes() },
    dispose() {
      snapshots.own.dispose();
      snapshots.strict.dispose();
    },
  };
}

export function nativeToolchain(modules: NativeApi): Toolchain {
  const useOS: typeof Fs.serverFS.useOS = modules.fs.serverFS.useOS;
  let current: Inputs | undefined;
  const through = <Result>(inputs: Inputs, work: () => Result): Result => {
    current = inputs;
    try {
      return work();
    } finally {
      current = undefined;
    }
  };
  // The compiler's process does not keep ours alive, and ends with it.
  const api = new modules.sync.API({
    cwd: process.cwd(),
    fs: {
      fileExists: (path) => (current ? current.probe(path) === "file" : useOS),
      directoryExists: (path) => (current ? current.probe(path) === "folder" : useOS),
      realpath: (path) => current?.follow(path) ?? useOS,
      getAccessibleEntries: useOS,
      readFile: useOS,
      stat: useOS,
      writeFile: useOS,
      removeFile: useOS,
    },
  });
  return {
    readConfig(configFile, configInputs) {
      const parsed = through(configInputs, () => api.parseConfigFile(configFile));
      const { fileNames, projectReferences, options, errors } = parsed;
      // `errors` has the faults of syntax in the files that this one extends, and not its own.
      const { error: syntaxError } = api.readConfigFile(configFile);
      let resolver: Sync.ModuleResolver | undefined;
      return {
        rootFiles: fileNames,
        references: projectReferences?.map(({ path }) => path) ?? [],
        options,
        reports: nativeReports(syntaxError ? [syntaxError, ...errors] : errors),
        load(inputs) {
          const lineage: Lineage = { modules, api, configFile, watching: (work) => through(inputs, work) };
          const open = (): Snapshots => withNullChecks(lineage, api.createSnapshot({ openProjects: [configFile] }));
          return programIn(lineage, lineage.watching(open));
        },
        resolve: (specifier, importer, inputs) =>
          through(inputs, () => {
            resolver ??= api.createModuleResolver(options);
            return resolver.resolveModuleName(specifier, dirname(importer)).resolvedModule?.resolvedFileName;
          }),
      };
    },
    transpile(fileName, text, compilerOptions) {
      const output = api.transpileModule(text, { fileName, compilerOptions, reportDiagnostics: true });
      const errors = output.diagnostics?.filter((diagnostic) => diagnostic.fileName) ?? [];
      return { code: output.outputText, map: output.sourceMapText ?? "", reports: nativeReports(errors) };
    },
    parse: (fileName, text) => ({
      file: api.createSourceFile(fileName, text).sourceFile as unknown as SourceFile,
      kind: kindReader(modules.ast.SyntaxKind),
    }),
  };
}
