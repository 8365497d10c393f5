/** Strict tools and typed answers, which share the provider's limits on strict schemas. */
import { pastStrictLimit } from "../../errors/models.ts";
import { askForJson } from "../../model/ask-for-json.ts";
import type { ModelTool } from "../../model/port.ts";
import type { JsonSchema } from "../../spec/spec.ts";
import { fitStrict, STRICT_LIMITS } from "../../spec/strict.ts";
import type { Wire } from "../wire.ts";

type StrictUse = Record<keyof typeof STRICT_LIMITS, number>;

const limitPassedBy = (use: StrictUse): keyof StrictUse | undefined =>
  (["tools", "optionals", "unions"] as const).find((kind) => use[kind] > STRICT_LIMITS[kind]);

function strictUseOf(tools: readonly ModelTool[]): StrictUse {
  const fits = tools.filter((tool) => tool.strict).map((tool) => fitStrict(tool.inputSchema));
  const total = (kind: "optionals" | "unions"): number => fits.reduce((sum, fit) => sum + fit[kind], 0);
  return { tools: fits.length, optionals: total("optionals"), unions: total("unions") };
}

export function checkStrictTools(tools: readonly ModelTool[]): void {
  const use = strictUseOf(tools);
  const kind = limitPassedBy(use);
  if (kind) throw pastStrictLimit(kind, use[kind], STRICT_LIMITS[kind]);
}

/** The `format` that enforces a typed answer, if it fits in what the tools leave of the limits. If not, words for the prompt. */
export function askForOutput(output: JsonSchema, tools: readonly ModelTool[]): { format?: Wire; instruction?: string } {
  const { schema, obstacles, optionals, unions } = fitStrict(output);
  const use = strictUseOf(tools);
  const total = { ...use, optionals: use.optionals + optionals, unions: use.unions + unions };
  const fits = output.type === "object" && obstacles.length === 0 && !limitPassedBy(total);
  return fits ? { format: { type: "json_schema", schema } } : { instruction: askForJson(output) };
}
