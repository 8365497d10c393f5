/** Checks the tools listed on an `Agent<Deps>` against its `Deps`. */
import { isChosen } from "../../runtime/spec/merge.ts";
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { isMadeByUs } from "../find/lineage.ts";
import { isToolCall } from "../find/marks.ts";
import { markBehind, publicMethods } from "../find/methods.ts";
import { typeOfEntry, typesIn } from "../find/tool-lists.ts";
import { signatureHolders, trace } from "../find/trace.ts";
import { optionsInCode } from "../find/written-options.ts";
import type { Diagnostic } from "../result.ts";
import { depsOf } from "../signature/parameters.ts";
import { isOwn } from "../source/known-names.ts";
import { isCallable, unwrap } from "../source/nodes.ts";
import { excerpt, locationOf } from "../source/text.ts";

/** The `Deps` of an Agent, where its type states them. */
function depsOfAgent(context: Context, agent: Syntax): Type | undefined {
  const { compiler } = context;
  const type = compiler.typeAt(agent);
  const entity = compiler.typeKind(type) === "object" ? compiler.entityOf(type) : undefined;
  const [deps] = entity?.name === "Agent" && isOwn(context, entity) ? compiler.typeArgumentsOf(type) : [];
  return deps && !/^(unknown|undefined|any|never|generic)$/.test(compiler.typeKind(deps)) ? deps : undefined;
}

export function checkDeps(context: Context, agent: Syntax, entry: Syntax): Diagnostic[] {
  const { compiler } = context;
  const supplied = depsOfAgent(context, agent);
  if (!supplied) return [];
  const { end } = trace(compiler, entry);
  const [source = entry, written] = isToolCall(context, end) ? (end.arguments ?? []) : [];
  const options = optionsInCode(compiler, written, "kit");
  const tools = typesIn(context, typeOfEntry(context, unwrap(compiler, source))).flatMap(({ type }) => {
    if (isCallable(compiler, type))
      return [{ name: signatureHolders(compiler, type)[0]?.name?.text ?? excerpt(entry), type }];
    const isKit = isMadeByUs(context, type);
    return publicMethods(context, type, entry).filter(
      (method) => isChosen(options.values, method.name) && (!isKit || markBehind(context, method)),
    );
  });
  const isSupplied = (type: Type): boolean =>
    depsOf(context, compiler.signaturesOf(type)[0]?.parameters ?? []).every((deps) =>
      compiler.isAssignable(supplied, deps),
    );
  return tools
    .filter(({ type }) => !isSupplied(type))
    .map(({ name }) => diagnose("wrongDeps", locationOf(entry), { tool: name }));
}
