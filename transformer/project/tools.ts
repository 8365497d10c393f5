/** All that a project's analysis means to a route that is handed one file at a time, as data that can be stored. */
import type { Diagnostic, FileAnalysis } from "../result.ts";
import type { Analysed } from "./analyses.ts";
import { realPathOf } from "./files.ts";
import { hashOf } from "./inputs.ts";
import type { Report } from "./report.ts";
import type { Program } from "./toolchain.ts";

interface FileTools extends FileAnalysis {
  /** Of the text that the offsets index. */
  hash: string;
  reports: Report[];
}

export interface ProjectTools {
  /** The files that may hold tools, by the compiler's names for them. */
  files: Record<string, FileTools>;
  /** Those names, by the path with every link followed, which is how bundlers and Node name a file. */
  names: Record<string, string>;
  /** The files on which every result depends. */
  sharedFiles: string[];
  /** For the next analysis to start from. */
  versions: [string, string][];
  globalFiles: readonly string[];
  settings: string;
}

/** Generators such as Prisma's write into a hidden folder of `node_modules`. Package managers keep their stores there. */
const isGenerated = (fileName: string): boolean => /\/node_modules\/\.(?!(pnpm|bun|deno|store)\/)/.test(fileName);

export function toolsOf(
  { program, report }: { program: Program; report(diagnostics: readonly Diagnostic[]): Report[] },
  { results, versions, globalFiles, settings }: Analysed,
  configFiles: readonly string[],
): ProjectTools {
  const files: ProjectTools["files"] = {};
  const names: ProjectTools["names"] = {};
  for (const [fileName, analysis] of results) {
    const hash = versions.get(fileName) || hashOf(program.compiler.file(fileName)?.text ?? "");
    files[fileName] = { ...analysis, known: undefined, hash, reports: report(analysis.diagnostics) };
    names[realPathOf(fileName)] = fileName;
  }
  const sharedFiles = [...configFiles, ...globalFiles, ...program.fileNames.filter(isGenerated)];
  return { files, names, sharedFiles, versions: [...versions], globalFiles, settings };
}

export function analysedIn({ files, versions, globalFiles, settings }: ProjectTools): Analysed {
  return { results: new Map(Object.entries(files)), versions: new Map(versions), globalFiles, settings };
}
