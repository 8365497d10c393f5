import type { Tool as AiSdkTool } from "ai";
import { modelDecoder } from "../../call/arguments.ts";
import { invalidInput } from "../../errors/ai-sdk.ts";
import { portable } from "../../providers/ai-sdk/schemas.ts";
import { toJson } from "../../results/json.ts";
import type { BoundTool } from "../../toolbox/bound-tool.ts";
import { DEFINITION } from "../../tools/definition.ts";

/** How every version of the SDK knows a schema of its own. */
const SCHEMA = Symbol.for("vercel.ai.schema");

/**
 * Not `tool.input`: the SDK closes each open object of a Standard Schema, and asks for a draft that Anthropic refuses.
 * It sends checked input back to the model, so that stays JSON here, and values are revived in the call.
 */
export function inputSchemaOf(tool: BoundTool): AiSdkTool["inputSchema"] {
  let made: object | undefined;
  const schema = {
    [SCHEMA]: true,
    get jsonSchema(): object {
      made ??= portable(tool.inputSchema);
      return made;
    },
    validate(input: unknown): object {
      const decoded = modelDecoder(tool[DEFINITION])(input);
      if (decoded.ok) return { success: true, value: toJson(decoded.value) };
      return { success: false, error: invalidInput(decoded.message) };
    },
  };
  return schema as never;
}

/** It describes and does not check, as a stored output may also be a hook's replacement or a text that was cut. */
export function outputSchemaOf({ outputSchema, options }: BoundTool): AiSdkTool["inputSchema"] | undefined {
  if (!outputSchema || options.showResult === true) return undefined;
  const schema = {
    [SCHEMA]: true,
    get jsonSchema(): object {
      return structuredClone(outputSchema);
    },
    validate: undefined,
  };
  return schema as never;
}
