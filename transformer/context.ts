import type { Syntax } from "./compiler/syntax.ts";
import type { Mark } from "./find/written-options.ts";
import type { Known } from "./result.ts";
import { isInstalled } from "./source/packages.ts";
import type { Session } from "./source/session.ts";

/** One file's analysis while it is under way. The caches are shared by all the files of a program. */
export interface Context extends Session {
  readonly marks: Map<Syntax, Mark | undefined>;
  readonly usedNames: Map<Syntax, Syntax[]>;
  /** The hashes that the specs of each file have. */
  readonly hashes: Map<string, { origin: string; source: string }>;
  /** The file that is being analysed. */
  readonly fileName: string;
  /** The declarations whose `@tool` was put to use. Any other `@tool` in the file is misplaced. */
  readonly claimed: Set<Syntax>;
  readonly plainEntries: Known["plainEntries"];
}

/** Whether a file is another package's, so that the user cannot change it. A workspace's sources are the user's own. */
export function isForeignFile({ compiler, packageOf, fileName }: Context, file: string): boolean {
  if (compiler.isStandardLibrary(file)) return true;
  return packageOf(file) !== packageOf(fileName) && (isInstalled(file) || /\.d\.[cm]?ts$/.test(file));
}

export const isForeignNode = (context: Context, node: Syntax | undefined): boolean =>
  !!node && isForeignFile(context, node.getSourceFile().fileName);
