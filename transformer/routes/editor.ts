/** The route through the editor's `tsserver`, which shows the build's diagnostics as the user types. */
import type TS from "typescript";
import { findEntry } from "../project/entry-options.ts";
import { toCompilerDiagnostic } from "../project/js-program.ts";
import { hostedAnalysis } from "./hosted.ts";

const keyOf = ({ code, start, messageText }: TS.Diagnostic): string => `${code} ${start} ${messageText}`;

export function editorPlugin(ts: typeof TS): TS.server.PluginModule {
  return {
    create: ({ languageService, config }) => ({
      ...languageService,
      getSemanticDiagnostics(fileName) {
        const theirs = languageService.getSemanticDiagnostics(fileName);
        const program = languageService.getProgram();
        const file = program?.getSourceFile(fileName);
        if (!program || !file) return theirs;
        // `config` is the entry as it was when the project opened.
        const hosted = hostedAnalysis(ts, program, findEntry(program.getCompilerOptions().plugins) ?? config);
        const results = hosted.results();
        // The server has no way to mark tsconfig.json for a plugin, so its faults head each file with tools.
        const setup = results.get(file.fileName)?.edits.length ? hosted.faults : [];
        const ours = [...results.values()]
          .flatMap(({ diagnostics }) => diagnostics.filter((each) => each.fileName === file.fileName))
          .concat(setup.map((fault) => ({ ...fault, fileName, start: 0, end: 0 })))
          .map((each) => ({ ...toCompilerDiagnostic(ts, program, each), source: "toolwright" }));
        // A server that ts-patch has patched reports the errors too, those in other files among them.
        const here = theirs.filter((each) => each.file === file);
        const unique = new Map(ours.map((each) => [keyOf(each), each]));
        return [...here.filter((each) => !unique.has(keyOf(each))), ...unique.values()];
      },
    }),
  };
}
