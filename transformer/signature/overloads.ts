/** Which signature of a function the tool gets. */
import type { Shape } from "../../runtime/spec/spec.ts";
import type { Compiler, Signature } from "../compiler/port.ts";
import { type Context, isForeignNode } from "../context.ts";
import { type Candidate, firstError } from "../find/findings.ts";
import type { Diagnostic } from "../result.ts";
import { isCallable, isFunctionValue, presentMembers } from "../source/nodes.ts";

export interface Overload {
  signature: Signature;
  /** A function with a declared type is documented by its own parameter names, and typed by this declaration. */
  implemented?: Signature | undefined;
}

const takesCallback = (compiler: Compiler, { parameters }: Signature): boolean =>
  parameters.some(({ type }) => {
    const members = presentMembers(compiler, type);
    return members.length > 0 && members.every((member) => isCallable(compiler, member));
  });

/** The signatures to try, in groups of equal rank: those with no callback first, then those with the most parameters. */
function ranked(context: Context, { type, source }: Candidate): Overload[][] {
  const { compiler } = context;
  const signatures = compiler.signaturesOf(type);
  const [first] = signatures;
  if (!source.isCopy && isFunctionValue(compiler, source.end) && first?.declaration !== source.end) {
    return [[{ signature: compiler.signaturesOf(compiler.typeAt(source.end))[0] as Signature, implemented: first }]];
  }
  if (first && signatures.length === 1) return [[{ signature: first }]];
  if (!signatures.every(({ declaration }) => isForeignNode(context, declaration))) return [];
  const rankOf = (signature: Signature): number =>
    (takesCallback(compiler, signature) ? 1000 : 0) - signature.parameters.length;
  const ranks = [...new Set(signatures.map(rankOf))].sort((a, b) => a - b);
  return ranks.map((rank) => signatures.filter((each) => rankOf(each) === rank).map((signature) => ({ signature })));
}

/**
 * Compiles the fullest overload that has no error; failing that, the fullest. Only a package's function may have
 * several. For the user's own, `compile` is given none.
 */
export function bestOverload<Compiled extends { faults: Diagnostic[]; types: { fields: Shape } | undefined }>(
  context: Context,
  candidate: Candidate,
  compile: (overload: Overload | undefined) => Compiled,
): Compiled {
  const sizeOf = ({ types }: Compiled): number => JSON.stringify(types?.fields.schema).length;
  let fullest: Compiled | undefined;
  for (const group of ranked(context, candidate)) {
    const compiled = group.map(compile);
    const [best] = compiled.filter(({ faults }) => !firstError(faults)).sort((a, b) => sizeOf(b) - sizeOf(a));
    if (best) return best;
    fullest ??= compiled[0];
  }
  return fullest ?? compile(undefined);
}
