import { createDecoder } from "../../runtime/decode/index.ts";
import { isPlain } from "../../runtime/spec/copy.ts";
import type { Json, Shape, ToolSpec } from "../../runtime/spec/spec.ts";
import type { DocTag } from "../comments/doc-comment.ts";
import { parseJson } from "./constraints.ts";

/** The `examples` of a spec: each `@example` among a tool's own tags that is a whole, valid input. Others are code. */
export function examplesOf(shape: Shape, tags: readonly DocTag[] = []): Pick<ToolSpec, "examples"> {
  const inputs = tags.flatMap(({ name, text }) => (name === "example" ? [parseJson(text)] : [])).filter(isPlain);
  if (inputs.length === 0) return {};
  const decode = createDecoder(shape, "none");
  const examples = inputs.filter((input) => decode(input).ok) as Record<string, Json>[];
  return examples.length > 0 ? { examples } : {};
}
