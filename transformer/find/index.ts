/** The first phase: from the nodes that mention tools, to what must be compiled. */
import type { Type } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { isOwn } from "../source/known-names.ts";
import { holderOf, isClass, isFunctionValue, isObjectType, presentMembers, unwrap } from "../source/nodes.ts";
import { spanOf } from "../source/text.ts";
import type { Finding } from "./findings.ts";
import { findFunction, findFunctionValue, findVariable } from "./functions.ts";
import { findClass, findObject } from "./kits.ts";
import { markOf, ownNameOf } from "./marks.ts";
import type { Mentions } from "./mentions.ts";
import { DIRECTLY, entriesOf, findEntry, findInRecord, findInToolCall } from "./tool-lists.ts";
import { trace } from "./trace.ts";

const isToolsProperty = ({ compiler }: Context, node: Syntax): boolean =>
  compiler.kind(node).endsWith("PropertyAssignment") && node.name?.text === "tools";

/** Most entries name a marked function, and then there is nothing to do. That is noted for the next analysis. */
function findListed(context: Context, entry: Syntax): Finding {
  const { compiler, plainEntries } = context;
  if (plainEntries.has(entry.pos)) return {};
  const finding = findEntry(context, entry, DIRECTLY);
  const isPlain = compiler.kind(entry) === "Identifier" && Object.keys(finding).length === 0;
  if (isPlain && trace(compiler, entry).ending === "function") plainEntries.set(entry.pos, entry.text as string);
  return finding;
}

/** `agent` is the Agent that the list is given to, where its type may say which `deps` it has. */
const findInList = (context: Context, list: Syntax, agent?: Syntax): Finding[] =>
  entriesOf(context, list).map((entry) => ({
    ...findListed(context, entry),
    onAgent: agent && { agent, entry },
  }));

function findInCall(context: Context, call: Syntax): Finding[] {
  const values = listOf(call.arguments);
  switch (ownNameOf(context, call.expression)) {
    case "tool":
      return context.compiler.kind(call.parent) === "Decorator" ? [] : findInToolCall(context, call, DIRECTLY);
    case "addTools":
      return values.flatMap((list) => findInList(context, list, call.expression?.expression));
    case "toAiSdkTools":
      return values[0] ? (findInRecord(context, values[0]) ?? findInList(context, values[0])) : [];
    case "toolsOf":
    case "serveMcp":
    case "mcpHandler":
    case "codeMode":
      return values[0] ? findInList(context, values[0]) : [];
    case "defineTool":
      return [{ definedBy: values[0] }];
    case "schemaOf":
      return values.length > 0 ? [] : [{ emit: { slot: { kind: "argument", ...spanOf(call) }, subject: { call } } }];
    default:
      return [];
  }
}

/** A property named `tools` counts when its object stands where toolwright asks for one. */
function findInToolsProperty(context: Context, property: Syntax): Finding[] {
  const { compiler } = context;
  const expected = compiler.expectedTypeAt(property.parent);
  const hasOwn = (type: Type, name: string): boolean =>
    compiler.propertiesOf(type).some(({ entity }) => entity.name === name && isOwn(context, entity));
  // A request, which a middleware passes on, has `messages`. Its `tools` are descriptions for the model.
  const isOurs = (type: Type): boolean =>
    isObjectType(compiler, type) && hasOwn(type, "tools") && !hasOwn(type, "messages");
  if (!expected || !presentMembers(compiler, expected).some(isOurs)) return [];
  const holder = holderOf(compiler, property.parent);
  const agent = compiler.kind(holder) === "NewExpression" && holder.typeArguments ? holder : undefined;
  return findInList(context, property.initializer ?? (property.name as Syntax), agent);
}

function findAt(context: Context, node: Syntax, { isCandidateCall }: Mentions): (Finding | undefined)[] {
  const { compiler } = context;
  const kind = compiler.kind(node);
  if (kind === "FunctionDeclaration") return [findFunction(context, node)];
  if (isFunctionValue(compiler, node)) return [findFunctionValue(context, node)];
  if (kind === "ExportAssignment") return [findFunctionValue(context, unwrap(compiler, node.expression as Syntax))];
  if (isClass(compiler, node)) return [findClass(context, node)];
  if (kind === "ObjectLiteralExpression") return [findObject(context, node)];
  if (kind === "CallExpression") return isCandidateCall(node) ? findInCall(context, node) : [];
  if (isToolsProperty(context, node)) return findInToolsProperty(context, node);
  return listOf(node.declarationList?.declarations).map((declaration) => findVariable(context, declaration));
}

/** `node` is one of `mentions`, which must be visited in order. */
export const findTools = (context: Context, node: Syntax, mentions: Mentions): Finding[] =>
  findAt(context, node, mentions).filter((finding) => finding !== undefined);

/** The marked functions and the entries of tool lists among a file's mentions, by their syntax alone. */
export function likelyTools(context: Context, { nodes, isCandidateCall }: Mentions): Syntax[] {
  return nodes.flatMap((node) => {
    const kind = context.compiler.kind(node);
    const isList = kind === "CallExpression" ? isCandidateCall(node) : isToolsProperty(context, node);
    const list = isList && (node.arguments?.[0] ?? node.initializer);
    if (list) return entriesOf(context, list).filter((entry) => !context.plainEntries.has(entry.pos));
    const declarations = kind === "VariableStatement" ? listOf(node.declarationList?.declarations) : [node];
    return declarations.filter((each) => (each.parameters ?? each.initializer?.parameters) && markOf(context, each));
  });
}
