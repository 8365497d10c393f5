/** The last phase begins: what was read of a tool becomes its spec. */
import { posix } from "node:path";
import { narrowingOf } from "../../runtime/spec/merge.ts";
import { type KitSpec, type Refusal, SPEC_VERSION, type ToolSpec } from "../../runtime/spec/spec.ts";
import type { ToolComment } from "../comments/tool-comment.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Context } from "../context.ts";
import { type Candidate, isRequest, type KitRequest, type ToolRequest } from "../find/findings.ts";
import { storedOptions } from "../find/written-options.ts";
import type { ToolTypes } from "../signature/index.ts";
import { hash } from "../source/hash.ts";
import { isGuardedAtRunTime } from "./guards.ts";

const sourceHash = (text: string): string => hash(text.replace(/^\uFEFF|\r(?=\n)/g, ""), 8);

/** Brings a spec up to date after an edit elsewhere in the file that declares its function. */
export interface Renewal {
  inSpec(spec: ToolSpec): ToolSpec;
  inJson(json: string): string;
}

export function renewalOf(textBefore: string, text: string): Renewal {
  const before = sourceHash(textBefore);
  const source = sourceHash(text);
  return {
    inSpec: (spec) => ({ ...spec, source }),
    inJson: (json) => json.replaceAll(`"source":"${before}"`, `"source":"${source}"`),
  };
}

/** Which file declares a function, and what it holds. Neither depends on the machine or on how the file was saved. */
function hashesOf({ packageOf, hashes }: Context, node: Syntax): { origin: string; source: string } {
  const { fileName, text } = node.getSourceFile();
  let known = hashes.get(fileName);
  if (!known) {
    const { name, folder } = packageOf(fileName);
    const path = folder ? fileName.slice(folder.length) : posix.basename(fileName);
    known = { origin: hash(`${name}:${path}`, 11), source: sourceHash(text) };
    hashes.set(fileName, known);
  }
  return known;
}

const isInsideFunction = (node: Syntax | undefined): boolean =>
  !!node && (!!node.parameters || isInsideFunction(node.parent));

export function toolSpec(context: Context, candidate: Candidate, comment: ToolComment, types: ToolTypes): ToolSpec {
  const { source, mark, own } = candidate;
  const narrowed = narrowingOf(own.values);
  const isClosure = source.isCopy || source.ending === "unknown" || isInsideFunction(source.end.parent);
  return {
    v: SPEC_VERSION,
    name: comment.declaredName,
    description: comment.description,
    ...types.fields,
    ...hashesOf(context, source.end),
    ...storedOptions(mark.tag),
    ...(narrowed && { narrowed }),
    ...(isClosure && { closure: true }),
    ...(isGuardedAtRunTime(context, candidate) && { unchecked: true }),
  };
}

export function kitSpec(
  { kit, methods, ...rest }: KitRequest,
  specOf: (tool: ToolRequest) => ToolSpec | Refusal,
): KitSpec {
  const specs = [...methods].map(([name, method]) => [name, isRequest(method) ? specOf(method) : method]);
  return { v: SPEC_VERSION, kit, methods: Object.fromEntries(specs), ...rest };
}
