/** TypeScript 7 takes no transformers, so it is given the edited text of each file with tools, and emits that. */
import type * as Fs from "typescript-7/fs";
import type * as Sync from "typescript-7/sync";
import { applyEdits } from "../emit/text.ts";
import type { Results } from "./analyses.ts";
import { type EditedText, inlineMap, mapToSource, splitInlineMap } from "./source-maps.ts";

/** Output that is not written yet. */
export interface Emitted {
  files: [fileName: string, text: string][];
  errors: readonly Sync.Diagnostic[];
}

function withTrueMap(outputName: string, text: string, edited: EditedText | undefined): string {
  if (!edited) return text;
  if (outputName.endsWith(".map")) return mapToSource(text, edited);
  const inline = splitInlineMap(text);
  return inline ? inline.code + inlineMap(mapToSource(inline.map, edited)) : text;
}

export function emitJavaScript(
  fs: typeof Fs,
  snapshot: Sync.Snapshot,
  { id, program }: Sync.Project,
  fileNames: readonly string[],
  results: Results,
): Emitted {
  const edited = new Map<string, EditedText>();
  for (const fileName of fileNames) {
    const edits = results.get(fileName)?.edits ?? [];
    if (edits.length > 0)
      edited.set(fileName, applyEdits(program.getSourceFile(fileName)?.text ?? "", fileName, edits));
  }
  const fileSystem = fs.createFileSystemLayer([...edited].map(([fileName, text]) => [fileName, text.toString()]));
  const layered = edited.size > 0 ? snapshot.update({ fileSystem, ensurePrograms: true }) : undefined;
  const { outputFiles, diagnostics } = (layered?.getProgram(id) ?? program).getJavaScriptEmit(fileNames);
  layered?.dispose();
  return {
    files: [...outputFiles].map(([name, { text, sourceFileName = "" }]) => [
      name,
      withTrueMap(name, text, edited.get(sourceFileName)),
    ]),
    errors: diagnostics,
  };
}

/** Declarations come from the user's own text. */
export function emitDeclarations(program: Sync.Program, fileNames: readonly string[]): Emitted {
  const { outputFiles, diagnostics } = program.getDeclarationEmit(fileNames);
  return { files: [...outputFiles].map(([name, { text }]) => [name, text]), errors: diagnostics };
}
