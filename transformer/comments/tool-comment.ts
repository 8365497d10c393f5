/** The second phase: what a tool's doc comment says, and so its name and its description. */
import { type DocFormat, TOOL_NAME } from "../../runtime/spec/options.ts";
import type { Signature } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { type Context, isForeignNode } from "../context.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Candidate } from "../find/findings.ts";
import { signatureHolders } from "../find/trace.ts";
import { mayGive } from "../find/written-options.ts";
import type { Diagnostic } from "../result.ts";
import { deprecationOf } from "../schema/tags.ts";
import { locationOf } from "../source/text.ts";
import { docCommentOf, docOf } from "./attached.ts";
import type { Doc } from "./doc-comment.ts";
import { documentedAncestor } from "./inherited.ts";

export interface ToolComment {
  name: string;
  /** The name before any options of `tool(...)`. */
  declaredName: string;
  description: string;
  doc: Doc | undefined;
  /** The comment as it is written. */
  text: string;
  format: DocFormat;
  faults: Diagnostic[];
}

function describe(doc: Doc | undefined): string {
  if (!doc?.description) return "";
  const lines = [doc.description, deprecationOf(doc.tags), doc.returns && `Returns: ${doc.returns}`];
  return lines.filter(Boolean).join("\n");
}

/** The declarations whose comments may describe the function, the likeliest first. */
function holdersOf(context: Context, { source, type }: Candidate, signature: Signature | undefined): Syntax[] {
  const holders = [...source.holders, ...signatureHolders(context.compiler, type)];
  const overload = signature?.declaration;
  if (!overload || !isForeignNode(context, overload)) return holders;
  // Of a package's overloads, the chosen one speaks first. One with no comment shares that of the first.
  const isOverload = (holder: Syntax): boolean => holder.parent === overload.parent && !!holder.parameters;
  const overloads = holders.filter(isOverload).sort((a, b) => a.pos - b.pos);
  return holders.flatMap((holder) => (isOverload(holder) ? [overload, ...overloads] : holder));
}

export function readComment(context: Context, candidate: Candidate, signature: Signature | undefined): ToolComment {
  const { at, source, own, mark, values, isBroken } = candidate;
  const format = (values.docstringFormat ?? context.options.docstringFormat) as DocFormat;
  const holders = holdersOf(context, candidate, signature);
  const documented = holders.find((holder) => docCommentOf(context, holder)) ?? documentedAncestor(context, source.end);
  const doc = documented && docOf(context, documented, format);
  const written = candidate.method ?? [documented, ...holders].find((holder) => holder?.name?.text)?.name?.text;
  const name = (values.name as string | undefined) ?? written ?? "tool";
  const description = (values.description as string | undefined) ?? describe(doc);

  const faults: Diagnostic[] = [];
  if (!isBroken && !mayGive(own, "name")) {
    if (written === undefined) faults.push(diagnose("unnamedTool", locationOf(at), {}));
    else if (!TOOL_NAME.test(name)) faults.push(diagnose("badName", locationOf(at), { name }));
  }
  if (!isBroken && !description && !mayGive(own, "description")) {
    faults.push(diagnose("noDescription", locationOf(at), { tool: name }));
  }
  const declaredName = mark.options.values.name ?? written ?? name;
  const text = (documented && docCommentOf(context, documented)?.text) ?? "";
  return { name, declaredName, description, doc, text, format, faults };
}
