/** What `toolwright mcp <file>` runs. It is no public entry point. */
import { noToolsInFile } from "../../errors/mcp.ts";
import { GROUP } from "../../toolbox/resolve.ts";
import { KIT_SPEC, TOOL_SPEC } from "../../tools/compiled.ts";
import { DEFINITION } from "../../tools/definition.ts";
import { checkServeOptions, type RunningMcpServer, type ServeMcpOptions } from "./server/options.ts";
import { serveMcp } from "./server/serve.ts";
import { reserveStdout } from "./server/stdout.ts";

/** The compiled functions, kits and instances in an export. Nothing else that a file exports is exposed. */
function toolsIn(value: unknown): object[] {
  if (Object(value) !== value) return [];
  // A list that mixes tools with other things is refused as a whole, so that none is left out in silence.
  if (Array.isArray(value)) return value.some((member) => toolsIn(member).length > 0) ? [value] : [];
  return [TOOL_SPEC, KIT_SPEC, DEFINITION, GROUP].some((key) => key in (value as object)) ? [value as object] : [];
}

/** Serves the tools that the module at `url` exports, with its export `deps`. */
export async function serveFile(url: string, options: ServeMcpOptions): Promise<RunningMcpServer> {
  checkServeOptions(options);
  if (options.port === undefined) reserveStdout();
  const module = await import(url);
  const exported: Record<string, unknown> = module.default?.__esModule ? module.default : module;
  const { deps, ...others } = exported;
  const tools = Object.values(others).flatMap(toolsIn);
  if (tools.length > 0) return serveMcp(tools, { ...options, deps });
  throw noToolsInFile();
}
