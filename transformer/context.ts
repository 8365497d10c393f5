import type { Syntax } from "./compiler/syntax.ts";
import type { Mark } from "./find/marks.ts";
import type { Diagnostic, Edit, ListedTool } from "./result.ts";
import type { Session } from "./source/session.ts";

/** One file's analysis while it is under way. The caches are shared by all the files of a program. */
export interface Context extends Session {
  readonly marks: Map<Syntax, Mark | undefined>;
  readonly usedNames: Map<Syntax, Syntax[]>;
  /** The `origin` of the specs of each file. */
  readonly origins: Map<string, string>;
  /** By declaration file: whether the code beside it has a tool that pauses. */
  readonly pausingFiles: Map<string, boolean>;
  readonly diagnostics: Diagnostic[];
  readonly edits: Edit[];
  readonly tools: ListedTool[];
  /** The declarations whose `@tool` was put to use. Any other `@tool` in the file is misplaced. */
  readonly claimed: Set<Syntax>;
}
