/** Makes the tool `run_code`, for whichever kind of sandbox the platform has. */
import { stopsRun } from "../../errors/code.ts";
import type { JsonSchema } from "../../spec/spec.ts";
import { makeParentTool } from "../../toolbox/define-tool.ts";
import { ToolSet } from "../../toolbox/tool-set.ts";
import { DEFINITION, type ToolDefinition } from "../../tools/definition.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Duration, ToolOptions } from "../../tools/tool-options.ts";
import type { ToolSource } from "../../tools/types.ts";
import { Catalog } from "./catalog.ts";
import { type CodeLimits, readLimits } from "./limits.ts";
import { runProgram } from "./program.ts";
import type { Sandbox } from "./sandbox/port.ts";

/** The limits of a program, and the options of any tool, which apply to `run_code` itself. */
export interface CodeModeOptions extends ToolOptions {
  /** `"run_code"` by default. */
  name?: string | undefined;
  /** Put before the rules and the declarations, to say what the tools are for. */
  description?: string | undefined;
  /** The limit for a whole program, from its start or its latest resume. 10 minutes by default. */
  timeout?: Duration | undefined;
  limits?: CodeLimits | undefined;
}

export interface Platform {
  openSandbox(): Sandbox;
  /** Where its defaults differ. */
  limits: CodeLimits;
}

const INPUT: JsonSchema = {
  type: "object",
  properties: { code: { type: "string", minLength: 1, maxLength: 100_000 } },
  required: ["code"],
  additionalProperties: false,
};

const RULES =
  "Runs TypeScript as the body of an async function. Call `await tools.name({...})`, in parallel with Promise.all; a " +
  "failed call throws. You see only what you return or console.log, so filter and join in the program. There are no " +
  "imports, network, files, timers or Intl, and nothing is kept between programs.";

/** A program has more use for an MCP tool's data than for its text. */
const forPrograms = (definition: ToolDefinition): ToolDefinition =>
  definition.structured ? { ...definition, target: definition.structured.target } : definition;

export function makeCodeMode(platform: Platform, tools: ToolSource, options: CodeModeOptions): Tool<string> {
  const { name = "run_code", description, timeout, limits: given = {}, ...rest } = options;
  const limits = readLimits(given, platform.limits, timeout);
  const definitions = new ToolSet(tools).tools.map((tool) => forPrograms(tool[DEFINITION]));
  const stopping = definitions.find((definition) => definition.options.stopAfterToolCall);
  if (stopping) throw stopsRun(stopping.name);
  const catalog = new Catalog(definitions, limits);
  const setup = { catalog, limits, openSandbox: platform.openSandbox };
  const isReadOnly = definitions.every((definition) => definition.options.readOnly);
  return makeParentTool<string>(
    {
      name,
      description: [description, RULES, catalog.overview()].filter(Boolean).join("\n\n"),
      schema: INPUT,
      // The program keeps its own time, so that it can still say which calls have taken effect.
      options: { ...(isReadOnly && { readOnly: true }), ...rest, timeout: Number.POSITIVE_INFINITY },
    },
    { childTools: () => definitions, run: async (args, parent) => runProgram(setup, args.code, parent) },
  );
}
