/** The state of following one tool's written types. */
import { listOf, type Syntax } from "../../compiler/syntax.ts";
import type { Session } from "../../source/session.ts";
import type { Hint, Scope } from "./hints.ts";

/** Read on demand, as it may refer back to its holder. */
export interface Member {
  node: Syntax;
  hint(): Hint;
  /** The declarations that it stands for. Those of a mapped type's member are the ones that it was made from. */
  origins(): readonly Syntax[];
  /** In an intersection, how many parts seem to have it, if that is more than one. */
  parts?: number;
}

export interface Inside {
  /** In the order written, a base's members first. */
  members: Map<string, Member>;
  index?: { key: Member; value: Member };
}

export interface Unfolding {
  readonly session: Session;
  /** Called with a name that refers to nothing. The checker can turn one into `{}` without a word. */
  readonly onMissing: (name: Syntax) => void;
  readonly insides: WeakMap<object, Inside>;
  /** By spelling. See `insideOfAccessed`. */
  readonly accessed: Map<string, Inside>;
  /** The aliases being followed, so that a recursive one ends. */
  readonly open: Set<object>;
  /** The calls behind each `typeof value` that was met. See `builders.ts`. */
  readonly builders: Set<Syntax>;
  /** See `idOf`. */
  readonly ids: Map<unknown, number>;
  steps: number;
  /** `unfold`, passed in to avoid an import cycle. */
  unfold(node: Syntax | undefined, scope?: Scope): Hint;
}

export function bind(unfolding: Unfolding, declaration: Syntax, args: readonly Hint[]): Scope {
  const scope = new Map<Syntax, Hint>();
  for (const [index, parameter] of listOf(
    unfolding.session.compiler.annotationsOf(declaration)?.typeParameters,
  ).entries()) {
    scope.set(parameter, args[index] ?? unfolding.unfold(parameter.default ?? parameter.defaultType, scope));
  }
  return scope;
}

/** Follows `declaration` unless that is already under way. */
export function follow<T>({ open }: Unfolding, declaration: object, read: () => readonly T[]): readonly T[] {
  if (open.has(declaration)) return [];
  open.add(declaration);
  const result = read();
  open.delete(declaration);
  return result;
}
