/** Checks the options that an Agent and every other host apply to all of their tools. */
import { missingDeps } from "../errors/calls.ts";
import { wrongOption } from "../errors/runs.ts";
import type { HostOptions } from "../policies/policy.ts";
import { type ToolDefinition, validOptions } from "../tools/definition.ts";
import { withChildTools } from "./nesting.ts";

export const HOST_OPTIONS = ["use", "toolHooks", "preHook", "postHook", "onToolError", "shareErrors", "maxResultChars"];

function isMiddleware(value: unknown): boolean {
  const parts = ["run", "model", "tool"].map((name) => Object(value)[name]).filter((part) => part !== undefined);
  return parts.length > 0 && parts.every((part) => typeof part === "function");
}

export function checkMiddleware(use: unknown = []): void {
  if (Array.isArray(use) && use.every(isMiddleware)) return;
  throw wrongOption("use", "a list of objects with a run, model or tool function, such as [compact()]");
}

export function checkHostOptions(owner: string, options: HostOptions): void {
  const { toolHooks, preHook, postHook, shareErrors, maxResultChars = 1 } = options;
  validOptions({ toolHooks, preHook, postHook, shareErrors }, "tool", owner);
  if (!(maxResultChars >= 1)) throw wrongOption("maxResultChars", "1 or more");
  checkMiddleware(options.use);
}

/** Throws if there are no `deps`, and one of the tools or of their children declares them. */
export function requireDeps(definitions: readonly ToolDefinition[], deps: unknown): void {
  const lacking = deps === undefined && withChildTools(definitions).find(({ spec }) => spec?.deps);
  if (lacking) throw missingDeps(lacking.name);
}
