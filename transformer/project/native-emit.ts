/** TypeScript 7 takes no transformers, so it is given the edited text of each file with tools, and emits that. */
import type * as Fs from "typescript-7/fs";
import type * as Sync from "typescript-7/sync";
import { applyEdits } from "../emit/text.ts";
import type { Results } from "./analyses.ts";
import { type EditedText, inlineMap, mapToSource, splitInlineMap } from "./source-maps.ts";

type Write = (fileName: string, text: string) => void;

/** An analysis lasts only while its file and all that it imports are unchanged, and so does the file's output. */
const emittedEdits = new WeakSet<object>();

function withTrueMap(outputName: string, text: string, edited: EditedText): string {
  if (outputName.endsWith(".map")) return mapToSource(text, edited);
  const inline = splitInlineMap(text);
  return inline ? inline.code + inlineMap(mapToSource(inline.map, edited)) : text;
}

function emitJavaScript(
  fs: typeof Fs,
  snapshot: Sync.Snapshot,
  { id, program }: Sync.Project,
  fileNames: readonly string[],
  results: Results,
  write: Write,
): readonly Sync.Diagnostic[] {
  const edited = new Map<string, EditedText>();
  for (const [fileName, { edits }] of results) {
    if (edits.length === 0 || emittedEdits.has(edits)) continue;
    edited.set(fileName, applyEdits(program.getSourceFile(fileName)?.text ?? "", fileName, edits));
  }
  // The first program has been checked, so it emits the other files much sooner than a new one would.
  const others = fileNames.filter((fileName) => !results.get(fileName)?.edits.length);
  const outputs = others.length > 0 ? [program.getJavaScriptEmit(others)] : [];
  if (edited.size > 0) {
    const fileSystem = fs.createFileSystemLayer([...edited].map(([fileName, text]) => [fileName, text.toString()]));
    const layered = snapshot.update({ fileSystem, ensurePrograms: true });
    outputs.push((layered.getProgram(id) as Sync.Program).getJavaScriptEmit([...edited.keys()]));
    layered.dispose();
  }
  for (const [outputName, { text, sourceFileName = "" }] of outputs.flatMap(({ outputFiles }) => [...outputFiles])) {
    const source = edited.get(sourceFileName);
    write(outputName, source ? withTrueMap(outputName, text, source) : text);
  }
  for (const { edits } of results.values()) emittedEdits.add(edits);
  return outputs.flatMap(({ diagnostics }) => diagnostics);
}

/** Writes the project's output. Declarations come from the user's own text. */
export function emitNative(
  fs: typeof Fs,
  snapshot: Sync.Snapshot,
  project: Sync.Project,
  fileNames: readonly string[],
  results: Results,
  write: Write,
): readonly Sync.Diagnostic[] {
  const { declaration, composite, emitDeclarationOnly, noEmitOnError } = project.parsedCommandLine.options;
  const declared = declaration || composite ? project.program.getDeclarationEmit(fileNames) : undefined;
  const errors = declared?.diagnostics ?? [];
  if (noEmitOnError && errors.length > 0) return errors;
  for (const [outputName, { text }] of declared?.outputFiles ?? []) write(outputName, text);
  return emitDeclarationOnly
    ? errors
    : [...errors, ...emitJavaScript(fs, snapshot, project, fileNames, results, write)];
}
