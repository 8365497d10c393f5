/** The toolchain of TypeScript 7, a native program that answers from another process. */
import { dirname } from "node:path";
import type * as Fs from "typescript-7/fs";
import type * as Sync from "typescript-7/sync";
import { kindReader, type SourceFile } from "../compiler/syntax.ts";
import { createNativeCompiler, type NativeModules } from "../compiler/ts7.ts";
import { isInstalled } from "../source/packages.ts";
import { readText } from "./files.ts";
import { emitNative } from "./native-emit.ts";
import { nativeReports } from "./native-reports.ts";
import type { Program, Toolchain } from "./toolchain.ts";

export interface NativeApi extends NativeModules {
  fs: typeof Fs;
}

/** An output would replace an input, or another output. `tsc` skips such a file, and its API does not. */
const OUTPUT_CLASHES = [5055, 5056];

/** In the order of `tsc`, which stops at the first stage that finds any. */
function errorsIn(program: Sync.Program): readonly Sync.Diagnostic[] {
  const syntactic = program.getSyntacticDiagnostics();
  if (syntactic.length > 0) return syntactic;
  const general = [...program.getProgramDiagnostics(), ...program.getGlobalDiagnostics()];
  return general.length > 0 ? general : program.getSemanticDiagnostics();
}

function programIn(modules: NativeApi, api: Sync.API, snapshot: Sync.Snapshot, configFile: string): Program {
  const project = snapshot.getConfiguredProject(configFile) as Sync.Project;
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
  const compiled = fileNames.filter(isCompiled);
  return {
    compiler: createNativeCompiler(modules, api, project),
    fileNames,
    ownFiles: compiled.filter((fileName) => !fileName.endsWith(".json")),
    configFiles: program.getConfigFileNames(),
    textOf: readText,
    update(changed) {
      const next = snapshot.update({ fileNotifications: { changed: [...changed] }, ensurePrograms: true });
      return programIn(modules, api, next, configFile);
    },
    check() {
      const errors = errorsIn(program);
      const declares = errors.length === 0 && (options.declaration || options.composite);
      return nativeReports(declares ? program.getDeclarationDiagnostics() : errors);
    },
    build(results, hasErrors) {
      const errors = errorsIn(program);
      const clashes = program.getProgramDiagnostics().filter(({ code }) => OUTPUT_CLASHES.includes(code));
      const isBarred = clashes.length > 0 || (options.noEmitOnError && (hasErrors || errors.length > 0));
      const emitted = isBarred ? [] : emitNative(modules.fs, snapshot, project, compiled, results);
      return nativeReports([...errors, ...clashes, ...emitted]);
    },
    dispose: () => snapshot.dispose(),
  };
}

export function nativeToolchain(major: number, modules: NativeApi): Toolchain {
  // The compiler's process does not keep ours alive, and ends with it.
  const api = new modules.sync.API({ cwd: process.cwd() });
  return {
    major,
    readConfig(configFile) {
      const { fileNames, projectReferences, options, errors } = api.parseConfigFile(configFile);
      // `errors` has the faults of syntax in the files that this one extends, and not its own.
      const { error: syntaxError } = api.readConfigFile(configFile);
      let resolver: Sync.ModuleResolver | undefined;
      return {
        rootFiles: fileNames,
        references: projectReferences?.map(({ path }) => path) ?? [],
        options,
        reports: nativeReports(syntaxError ? [syntaxError, ...errors] : errors),
        load: () => programIn(modules, api, api.createSnapshot({ openProjects: [configFile] }), configFile),
        resolve(specifier, importer) {
          resolver ??= api.createModuleResolver(options);
          return resolver.resolveModuleName(specifier, dirname(importer)).resolvedModule?.resolvedFileName;
        },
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
