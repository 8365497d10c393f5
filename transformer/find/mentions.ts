/** Finds the few nodes of a file that can concern tools, by descending only to where its text mentions them. */
import type { Compiler } from "../compiler/port.ts";
import type { SourceFile, Syntax } from "../compiler/syntax.ts";
import { lastName } from "../source/nodes.ts";

const CALLED = "tool|toolsOf|addTools|schemaOf|defineTool|serveMcp|mcpHandler|toAiSdkTools|codeMode";

/** Such as `@tools({`. */
export const NEAR_TAG = /@([Tt]\w{2,4})(?=\(\s*\{)/;

/** A subclass is a candidate too: it can override a tool that pauses. */
const MENTION = new RegExp(
  `@[Tt][Oo][Oo][Ll]\\b|${NEAR_TAG.source}|\\b(?:${CALLED})(?=\\s*[(<!?]|\\s+as\\b)|\\btools["']?(?=\\s*[:,}])|\\bclass\\b(?=[^{;]{0,300}\\bextends\\b)`,
);
const RENAMED = new RegExp(`\\b(?:${CALLED})\\s+as\\s+([\\w$]+)`, "g");

/** `false` means that a file needs no analysis, and so no compiler. */
export const mayHoldTools = (text: string): boolean => MENTION.test(text);

export interface Mentions {
  /** Every node below the file that holds a mention, its comments included, parents first. */
  nodes: Syntax[];
  /** Whether a call's callee is spelt like one of ours. */
  isCandidateCall(call: Syntax): boolean;
}

/** `skipped` has the `pos` of each top-level statement to pass over. */
export function findMentions(compiler: Compiler, file: SourceFile, skipped: ReadonlyMap<number, unknown>): Mentions {
  const renamed = [...file.text.matchAll(RENAMED)].map(([, name]) => name as string);
  const pattern = [MENTION.source, ...renamed.map((name) => `(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`)];
  const offsets = [...file.text.matchAll(new RegExp(pattern.join("|"), "g"))].map(({ index }) => index);
  const nodes: Syntax[] = [];
  const pending: [node: Syntax, first: number][] = [[file, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    let [node, at] = next;
    const children: typeof pending = [];
    if (node !== file) nodes.push(node);
    node.forEachChild((child) => {
      while ((offsets[at] ?? Infinity) < child.pos) at++;
      const isSkipped = node === file && skipped.has(child.pos);
      if (!isSkipped && (offsets[at] ?? Infinity) < child.end) children.push([child, at]);
      return (offsets[at] ?? Infinity) >= node.end;
    });
    for (const child of children.reverse()) pending.push(child);
  }
  const names = new Set([...CALLED.split("|"), ...renamed]);
  return { nodes, isCandidateCall: (call) => names.has(lastName(compiler, call.expression)?.text ?? "") };
}

/** The nodes of `Mentions`, under the child of the file that each is in. */
export function byStatement(nodes: readonly Syntax[]): Map<Syntax, Syntax[]> {
  const groups = new Map<Syntax, Syntax[]>();
  let group: Syntax[] = [];
  for (const node of nodes) {
    if (node.parent === node.getSourceFile()) {
      group = [];
      groups.set(node, group);
    }
    group.push(node);
  }
  return groups;
}
