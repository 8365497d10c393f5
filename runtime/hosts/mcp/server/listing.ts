/** A tool as clients are told of it. */
import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import type { HostOptions } from "../../../policies/policy.ts";
import { type AnySchema, mapSchema } from "../../../spec/map-schema.ts";
import type { BoundTool } from "../../../toolbox/bound-tool.ts";
import { DEFINITION, type ToolDefinition } from "../../../tools/definition.ts";
import { instructionsOf } from "../../../tools/instructions.ts";
import { hasAfterHook } from "../../progress.ts";
import { annotationsOf } from "../annotations.ts";

const VALUE_RULE = /^(pattern|format|multipleOf|uniqueItems|(min|max)(imum|Length|Properties)|exclusiveM(in|ax)imum)$/;

/** A client refuses a result that breaks its schema, and the compiler vouches for no rule that a doc comment adds. */
function dropValueRules(schema: AnySchema): void {
  for (const keyword in schema) {
    const isTupleLength = /^m(in|ax)Items$/.test(keyword) && !schema.prefixItems;
    if (isTupleLength || VALUE_RULE.test(keyword)) delete schema[keyword];
  }
}

/** Nothing for a tool whose return type may not describe what the client gets, or says no more than "text". */
function outputSchemaOf(tool: BoundTool, host: HostOptions): AnySchema | undefined {
  const { outputSchema, options, pause } = tool;
  if (!outputSchema || outputSchema.type === "string") return undefined;
  if (options.showResult === true || pause === "external") return undefined;
  return hasAfterHook(tool[DEFINITION], host) ? undefined : mapSchema(outputSchema, dropValueRules);
}

export interface ServedTool {
  definition: ToolDefinition;
  listed: ListedTool;
}

export function toServed(tool: BoundTool, host: HostOptions): ServedTool {
  const { name, description, inputSchema, options } = tool;
  const definition = tool[DEFINITION];
  // The server's instructions go to every caller, so those of a tool that some may not see go with the tool.
  const instructions = options.enabled && instructionsOf([definition]);
  const listed: ListedTool = {
    name,
    title: options.title,
    description: instructions ? `${description}\n\n${instructions}` : description,
    inputSchema: inputSchema as ListedTool["inputSchema"],
    outputSchema: outputSchemaOf(tool, host),
    annotations: annotationsOf(options),
  };
  return { definition, listed };
}
