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

/** Where a spec goes. The span is that of the node to change. */
export type Slot = Span &
  (
    | { kind: "function"; name: string; blockStart: number }
    | { kind: "variable"; name: string }
    | { kind: "class"; bodyStart: number; decorators: DecoratorUse[] }
    | { kind: "define"; key: "tool" | "kit" }
    | { kind: "site"; shorthand: boolean }
    /** Around the object in `object.method`, so that the method stays bound to it. */
    | { kind: "owner"; method: string }
    | { kind: "argument" }
  );

/** Where the guard of a function that may pause goes. Its `json` is the list of the check's arguments. */
type GuardSlot = Span &
  (
    | { kind: "check"; isMethod: boolean; form: "block"; blockStart: number }
    /** Before an arrow function's expression, or around a function that a call has made. */
    | { kind: "check"; isMethod: boolean; form: "expression" | "value" }
    /** At the top of a file, to say that the program has such a function. */
    | { kind: "pauses"; blockStart: number }
  );

/** One change to the emitted code. `json` is a spec's text. */
export type Edit = (Slot | GuardSlot) & { json: string };

/** A `@tool` decorator to compile away, and the span of its argument. */
export interface DecoratorUse extends Span {
  method: string;
  argument: Span | undefined;
}

/** A tool for `toolwright list`, with every option that the build could read applied to its spec. */
export interface ListedTool extends Location {
  spec: ToolSpec;
  /** What the model is not offered. Each reason completes "left out, as ...". */
  leftOut: { path: string; reason: string }[];
}

/** What one top-level statement gave. */
export interface Part {
  edits: Edit[];
  tools: ListedTool[];
  /** The files that declare its tools' functions. A spec holds a hash of that file. */
  sources: Set<string>;
}

/** What a later analysis of a file can take over, where an edit has not reached it. */
export interface Known {
  /** By the statement's `pos`. A statement that led to a warning has none, and nor has a file with an error. */
  parts: Map<number, Part>;
  /** By `pos`: the names in tool lists that need nothing, as their function has its spec. */
  plainEntries: Map<number, string>;
  /** The files whose declarations were looked at. */
  read: Set<string>;
}

export interface FileAnalysis {
  diagnostics: Diagnostic[];
  edits: Edit[];
  tools: ListedTool[];
  /** The other files that this result was read from, re-exporting ones included. A change to one can change it. */
  dependencies: string[];
  /** Not stored in the cache. */
  known?: Known | undefined;
}
