import type { Doc } from "../comments/doc-comment.ts";
import type { Compiler } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { ProjectOptions } from "../result.ts";
import { type Package, packageFinder } from "./packages.ts";

/** What every phase needs to read one unchanging program. */
export interface Session {
  readonly compiler: Compiler;
  readonly options: ProjectOptions;
  readonly packageOf: (fileName: string) => Package;
  /** Parsed comments, as many tools share a type. */
  readonly docs: Map<Syntax, Doc | undefined>;
}

export function createSession(compiler: Compiler, options: ProjectOptions): Session {
  return { compiler, options, packageOf: packageFinder(), docs: new Map() };
}
