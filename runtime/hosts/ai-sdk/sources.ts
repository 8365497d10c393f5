/** What `toAiSdkTools` takes: any tool source, or a record whose keys name its tools. */
import { notOneTool } from "../../errors/ai-sdk.ts";
import { isPlain } from "../../spec/copy.ts";
import { BoundTool } from "../../toolbox/bound-tool.ts";
import { resolveTools } from "../../toolbox/resolve.ts";
import { ToolSet } from "../../toolbox/tool-set.ts";
import { KIT_SPEC, unwrap } from "../../tools/compiled.ts";
import { DEFINITION, withOptions } from "../../tools/definition.ts";
import { ownDefinition } from "../../tools/kit.ts";
import type { ToolSource } from "../../tools/types.ts";

const named = (tool: BoundTool, name: string): BoundTool =>
  tool.name === name ? tool : new BoundTool(withOptions(tool[DEFINITION], { name }));

function toolAt([key, source]: [string, unknown]): BoundTool {
  const tools = resolveTools(source as ToolSource);
  if (tools.length !== 1) throw notOneTool(key, tools.length);
  return named(tools[0] as BoundTool, key);
}

/** A tool that was put under a key takes the key as its name. A method that was written there keeps its own. */
function underItsKey(tool: BoundTool): BoundTool {
  const { target, method } = tool[DEFINITION];
  return method && ownDefinition(target) ? named(tool, method) : tool;
}

export function toolsIn(source: ToolSource): readonly BoundTool[] {
  const [target, site] = unwrap(source);
  if (!isPlain(target) || DEFINITION in target) return new ToolSet(source).tools;
  // The build reads a record of functions as it reads any object with methods.
  const isKit = site !== undefined || KIT_SPEC in target;
  return new ToolSet(isKit ? resolveTools(source).map(underItsKey) : Object.entries(target).map(toolAt)).tools;
}
