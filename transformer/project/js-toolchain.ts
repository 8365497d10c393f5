/** The toolchain of TypeScript 5.9 and 6. */
import type TS from "typescript";
import { kindReader, type SourceFile } from "../compiler/syntax.ts";
import type { Results } from "./analyses.ts";
import { isOurEntry, type PluginEntry } from "./entry-options.ts";
import { writeIfChanged } from "./files.ts";
import type { Inputs } from "./inputs.ts";
import { compileToolsIn, foldIntoVersions, stateOf } from "./js-program.ts";
import { placer, type Report } from "./report.ts";
import type { Program, Toolchain } from "./toolchain.ts";

type Builder = TS.EmitAndSemanticDiagnosticsBuilderProgram;

function reportsOf(ts: typeof TS, diagnostics: readonly TS.Diagnostic[]): Report[] {
  const texts = new Map(diagnostics.map(({ file }) => [file?.fileName, file?.text]));
  const placeOf = placer((fileName) => texts.get(fileName) ?? "");
  return diagnostics.map(({ file, start = 0, length = 0, code, category, messageText }) => ({
    code,
    severity: category === ts.DiagnosticCategory.Error ? "error" : "warning",
    message: ts.flattenDiagnosticMessageText(messageText, "\n"),
    place: file && placeOf({ fileName: file.fileName, start, end: start + length }),
  }));
}

/** In the order of `tsc`, which stops at the first stage that finds any. */
function errorsIn(builder: Builder): readonly TS.Diagnostic[] {
  const syntactic = builder.getSyntacticDiagnostics();
  if (syntactic.length > 0) return syntactic;
  const general = [...builder.getOptionsDiagnostics(), ...builder.getGlobalDiagnostics()];
  return general.length > 0 ? general : builder.getSemanticDiagnostics();
}

/** The record of an earlier build, unless some of its output has been deleted since. */
function earlierBuild(ts: typeof TS, config: TS.ParsedCommandLine, host: TS.CompilerHost): Builder | undefined {
  const builder = ts.readBuilderProgram(config.options, host);
  if (!builder || config.options.noEmit) return builder;
  const outputs = config.fileNames.flatMap((fileName) => ts.getOutputFileNames(config, fileName, false));
  return outputs.every((fileName) => ts.sys.fileExists(fileName)) ? builder : undefined;
}

function probesOf(
  inputs: Inputs,
): Required<Pick<TS.ModuleResolutionHost, "fileExists" | "directoryExists" | "realpath">> {
  return {
    fileExists: (path) => inputs.probe(path) === "file",
    directoryExists: (path) => inputs.probe(path) === "folder",
    realpath: (path) => inputs.follow(path),
  };
}

function outputsOf(ts: typeof TS, config: TS.ParsedCommandLine, ownFiles: readonly string[]): string[] {
  const fileNames = [...new Set([...config.fileNames, ...ownFiles])];
  const whole = { ...config, fileNames };
  return fileNames.flatMap((fileName) => ts.getOutputFileNames(whole, fileName, false));
}

function loadProgram(ts: typeof TS, config: TS.ParsedCommandLine, inputs: Inputs): Program {
  const { fileNames, options, projectReferences } = config;
  const files = new Map<string, TS.SourceFile | undefined>();
  const host = Object.assign(ts.createIncrementalCompilerHost(options), probesOf(inputs), {
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors,
    useSourceOfProjectReferenceRedirect: () => true,
  });
  const { getSourceFile } = host;
  host.getSourceFile = (fileName, ...rest) => {
    if (!files.has(fileName)) files.set(fileName, getSourceFile(fileName, ...rest));
    return files.get(fileName);
  };
  let builder: Builder | undefined;
  const outputs = new Set<string>();
  const write: TS.WriteFileCallback = (fileName, text, withBom) => {
    outputs.add(fileName);
    writeIfChanged(fileName, withBom ? `\uFEFF${text}` : text);
  };

  const next = (oldProgram?: TS.Program): Program => {
    const program = ts.createProgram({ rootNames: fileNames, options, projectReferences, host, oldProgram });
    const { compiler, versions, ownFiles } = stateOf(ts, program);
    const builderFor = (results: Results): Builder => {
      if (builder?.getProgram() === program) return builder;
      compileToolsIn(ts, program, () => results);
      foldIntoVersions(program, results);
      const before = builder ?? earlierBuild(ts, config, host);
      builder = ts.createEmitAndSemanticDiagnosticsBuilderProgram(program, host, before);
      return builder;
    };
    return {
      compiler,
      fileNames: [...versions.keys()],
      ownFiles,
      isLibrary: compiler.isStandardLibrary,
      update(changed) {
        for (const fileName of changed) files.delete(fileName);
        return next(program);
      },
      check(results) {
        const errors = errorsIn(builderFor(results));
        const declares = errors.length === 0 && (options.declaration || options.composite);
        return reportsOf(ts, declares ? program.getDeclarationDiagnostics() : errors);
      },
      build(results, hasErrors) {
        const errors = errorsIn(builderFor(results));
        // An incremental build writes only a part of its output.
        if (options.incremental || options.composite)
          for (const name of outputsOf(ts, config, ownFiles)) outputs.add(name);
        const emitted =
          hasErrors && options.noEmitOnError ? [] : builderFor(results).emit(undefined, write).diagnostics;
        return { reports: reportsOf(ts, [...errors, ...emitted]), outputs: [...outputs] };
      },
      dispose() {},
    };
  };
  return next();
}

export function jsToolchain(ts: typeof TS): Toolchain {
  return {
    readConfig(configFile, configInputs) {
      const source = ts.readJsonConfigFile(configFile, ts.sys.readFile);
      const folder = configFile.slice(0, configFile.lastIndexOf("/") + 1);
      const host = { ...ts.sys, ...probesOf(configInputs) };
      const parsed = ts.parseJsonSourceFileConfigFileContent(source, host, folder, undefined, configFile);
      const { options } = parsed;
      // A patched compiler would run our entry a second time. The user's other plugins stay.
      options.plugins &&= (options.plugins as TS.PluginImport[]).filter(
        (entry) => !isOurEntry(entry as unknown as PluginEntry),
      );
      return {
        rootFiles: parsed.fileNames,
        references: parsed.projectReferences?.map(({ path }) => path) ?? [],
        options,
        reports: reportsOf(ts, ts.getConfigFileParsingDiagnostics(parsed)),
        load: (inputs) => loadProgram(ts, parsed, inputs),
        resolve: (specifier, importer, inputs) =>
          ts.resolveModuleName(specifier, importer, options, { ...ts.sys, ...probesOf(inputs) }).resolvedModule
            ?.resolvedFileName,
      };
    },
    transpile(fileName, text, options) {
      const compilerOptions = options as TS.CompilerOptions;
      const output = ts.transpileModule(text, { fileName, compilerOptions, reportDiagnostics: true });
      const errors = output.diagnostics?.filter(({ file }) => file) ?? [];
      return { code: output.outputText, map: output.sourceMapText ?? "", reports: reportsOf(ts, errors) };
    },
    parse: (fileName, text) => ({
      file: ts.createSourceFile(fileName, text, ts.ScriptTarget.Latest, true) as unknown as SourceFile,
      kind: kindReader(ts.SyntaxKind),
    }),
  };
}
