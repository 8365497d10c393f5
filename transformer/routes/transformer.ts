/** `toolwright/transformer`. ts-patch and the editor call the one export, each in its own way. Nest calls `before`. */
import type TS from "typescript";
import type { PluginEntry } from "../project/entry-options.ts";
import { editorPlugin } from "./editor.ts";
import { beforeNestEmits } from "./nest.ts";
import { refuseSourceTransform, type SourceExtras, transformProgram } from "./ts-patch.ts";

type Call =
  | [editor: { typescript: typeof TS }]
  | [program: TS.Program, entry: PluginEntry, extras: SourceExtras]
  | [program: TS.Program, host: TS.CompilerHost | undefined, entry: PluginEntry, extras: { ts: typeof TS }];

/** The plugin to name under `compilerOptions.plugins`. It is not for calling from your own code. */
export default function toolwright(...args: unknown[]): unknown {
  const call = args as Call;
  if (call.length === 1) return editorPlugin(call[0].typescript);
  if (call.length === 3) return refuseSourceTransform(call[0], call[2]);
  return transformProgram(call[3].ts, call[0], call[2]);
}

Object.assign(toolwright, { before: (_options: unknown, program: TS.Program) => beforeNestEmits(program) });
