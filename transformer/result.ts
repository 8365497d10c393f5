/** The plain data that analysis hands to every build route. Offsets index the compiler's text of the file. */
import type { DocFormat } from "../runtime/spec/options.ts";
import type { ToolSpec } from "../runtime/spec/spec.ts";

/** The defaults that the tsconfig entry sets. */
export interface ProjectOptions {
  requireParameterDescriptions: boolean;
  docstringFormat: DocFormat;
}

export interface Span {
  start: number;
  end: number;
}

export interface Location extends Span {
  /** Not always the analysed file: a fault in an imported type is reported where that type is written. */
  fileName: string;
}

export interface Diagnostic extends Location {
  /** Stable, and outside the compiler's own range. */
  code: number;
  severity: "error" | "warning";
  /** The cause, then the fix. */
  message: string;
}

/** One change to the emitted code. Its span is that of the node to change, and `json` is a spec's text. */
export type Edit = Span &
  (
    | { kind: "function"; name: string; json: string; blockStart: number }
    | { kind: "variable"; name: string; json: string }
    | { kind: "class"; json: string; bodyStart: number; decorators: DecoratorUse[] }
    | { kind: "define"; key: "tool" | "kit"; json: string }
    | { kind: "site"; json: string; shorthand: boolean }
    | { kind: "argument"; json: string }
  );

/** A `@tool` decorator to compile away, and the span of its argument. */
export interface DecoratorUse extends Span {
  method: string;
  argument: Span | undefined;
}

/** A tool for `toolwright list`, with every option that the build could read applied to its spec. */
export interface ListedTool extends Location {
  spec: ToolSpec;
}

export interface FileAnalysis {
  diagnostics: Diagnostic[];
  edits: Edit[];
  tools: ListedTool[];
  /** The other files that this result was read from, re-exporting ones included. A change to one can change it. */
  dependencies: string[];
}
