import type { Compiler } from "../compiler/port.ts";
import type { SourceFile } from "../compiler/syntax.ts";
import { isInstalled } from "./packages.ts";

/** Notes the file of every declaration that analysis asks for. That finds global types, which no import leads to. */
export function watching(compiler: Compiler, read: Set<string>): Compiler {
  // TypeScript 7 decodes a file's name each time that it is asked for.
  const seen = new Set<SourceFile>();
  return {
    ...compiler,
    declarationsOf(entity) {
      const declarations = compiler.declarationsOf(entity);
      for (const declaration of declarations) {
        const file = declaration.getSourceFile();
        if (!seen.has(file)) read.add(file.fileName);
        seen.add(file);
      }
      return declarations;
    },
  };
}

/**
 * The files that were read, and all that they import at any depth: the checker may have passed through any of those to
 * infer a type. An installed package is listed, but not followed.
 */
export function dependenciesOf(compiler: Compiler, fileName: string, read: ReadonlySet<string>): string[] {
  const files = new Set([fileName, ...[...read].filter((each) => !compiler.isStandardLibrary(each))]);
  for (const each of files) {
    if (!isInstalled(each)) for (const imported of compiler.importsOf(each)) files.add(imported);
  }
  files.delete(fileName);
  return [...files];
}
