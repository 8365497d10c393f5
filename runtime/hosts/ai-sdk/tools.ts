/** Our tools as the AI SDK's. It needs only the SDK's types, so it loads nothing and serves versions 6 and 7 alike. */
import type { Tool as AiSdkTool } from "ai";
import { checkNames } from "../../base/check-names.ts";
import { checkHostOptions, HOST_OPTIONS, requireDeps } from "../../call/host-options.ts";
import { withChildTools } from "../../call/nesting.ts";
import { aiSdkTooOld, asksForInput, childPauses, needsOnShow, skipsHooks } from "../../errors/ai-sdk.ts";
import { wrongOption } from "../../errors/runs.ts";
import { strictEverywhere } from "../../providers/ai-sdk/schemas.ts";
import { pausesOf } from "../../spec/options.ts";
import type { BoundTool } from "../../toolbox/bound-tool.ts";
import { DEFINITION, hooksIn } from "../../tools/definition.ts";
import { instructionsOf } from "../../tools/instructions.ts";
import type { ToolSource } from "../../tools/types.ts";
import { Calls } from "./calls.ts";
import type { HostCall } from "./messages.ts";
import type { AiSdkTools, AiSdkToolsOptions, DepsOf, OptionsParameter } from "./options.ts";
import { toModelOutput } from "./output.ts";
import { reportsProgress, withProgress } from "./progress.ts";
import { inputSchemaOf, outputSchemaOf } from "./schemas.ts";
import { toolsIn } from "./sources.ts";

const OPTION_NAMES = ["deps", "onShow", "claims", ...HOST_OPTIONS];

let sdkVersion: string | undefined;

/** Empty where there is no package to read, as in a bundle. */
function installedVersion(): string {
  try {
    return process.getBuiltinModule("node:module").createRequire(import.meta.url)("ai/package.json").version;
  } catch {
    return "";
  }
}

/** Throws for a tool that has an option which the SDK cannot honour. */
function checkTool(tool: BoundTool, options: AiSdkToolsOptions): void {
  const { name, pause } = tool;
  const family = withChildTools([tool[DEFINITION]]);
  const hasHooks = tool[DEFINITION].hooks.length + hooksIn(options).length > 0;
  const pausingChild = family.slice(1).find((child) => pausesOf(child.options).length > 0);
  if (pause === "input") throw asksForInput(name);
  if (pause === "external" && (tool.options.showResult || hasHooks)) throw skipsHooks(name);
  if (pausingChild) throw childPauses(name, pausingChild.name);
  if (!options.onShow && family.some((each) => each.options.showResult === true)) throw needsOnShow(name);
}

/** The SDK reads its tools at once, so only an `enabled` that answers at once can hide one. Each call asks again. */
function isOffered({ options, pause }: BoundTool, deps: unknown): boolean {
  if (!options.enabled) return true;
  const verdict = options.enabled({ runId: crypto.randomUUID(), deps, signal: new AbortController().signal });
  if (!(verdict instanceof Promise)) return verdict === true;
  verdict.catch(() => {});
  // No call of an external tool comes back here to be refused.
  if (pause === "external") throw wrongOption("enabled", "synchronous on an external tool that goes to the AI SDK");
  return true;
}

function adapt(tool: BoundTool, options: AiSdkToolsOptions): AiSdkTool {
  checkTool(tool, options);
  const definition = tool[DEFINITION];
  const outputSchema = outputSchemaOf(tool);
  const described = {
    description: [tool.description, instructionsOf([definition])].filter(Boolean).join("\n\n"),
    inputSchema: inputSchemaOf(tool),
    ...(outputSchema && { outputSchema }),
    ...(tool.options.title && { title: tool.options.title }),
    ...(tool.options.strict && strictEverywhere(tool.inputSchema) && { strict: true }),
  };
  // With no `execute`, the SDK ends the step and leaves the call to the app.
  if (tool.pause === "external") return described;

  const calls = new Calls(definition, options);
  const execute = (input: unknown, call: HostCall): Promise<unknown> =>
    reportsProgress(definition)
      ? withProgress(definition, options, (onProgress) => calls.execute(input, call, onProgress))
      : calls.execute(input, call);
  if (!tool.pause) return { ...described, execute, toModelOutput };
  return {
    ...described,
    execute,
    toModelOutput,
    needsApproval: (input: unknown, call: HostCall) => calls.needsApproval(input, call),
    // Under version 7's `toolApproval`, the user is asked with no call of `needsApproval`.
    async onInputAvailable(call: HostCall & { input: unknown }) {
      await calls.needsApproval(call.input, call);
    },
  };
}

/**
 * Tools for `generateText`, `streamText` and the agents of the Vercel AI SDK. Each call runs the whole pipeline. The
 * keys of a record become the tools' names.
 */
export function toAiSdkTools<Source extends ToolSource, Deps extends DepsOf<Source> = DepsOf<Source>>(
  tools: Source,
  ...[options]: OptionsParameter<DepsOf<Source>, Deps>
): AiSdkTools<Source>;
export function toAiSdkTools(tools: ToolSource, options: AiSdkToolsOptions = {}): Record<string, AiSdkTool> {
  sdkVersion ??= installedVersion();
  if (Number.parseInt(sdkVersion, 10) < 6) throw aiSdkTooOld(sdkVersion);
  checkNames("toAiSdkTools", options, OPTION_NAMES);
  checkHostOptions("toAiSdkTools", options);
  const { claims, deps } = options;
  if (claims && typeof claims.claim !== "function") throw wrongOption("claims", "{ claim(key): Promise<boolean> }");
  const given = toolsIn(tools);
  requireDeps(
    given.map((tool) => tool[DEFINITION]),
    deps,
  );
  const adapted: Record<string, AiSdkTool> = {};
  for (const tool of given) {
    // A hidden tool can still be found by its name, so that a call of it gets its refusal.
    const enumerable = isOffered(tool, deps);
    if (!enumerable && tool.pause === "external") continue;
    const value = adapt(tool, options);
    Object.defineProperty(adapted, tool.name, { value, enumerable, writable: true, configurable: true });
  }
  return adapted;
}
