export { RetryableError, ToolError, ToolwrightError } from "./errors.ts";
export type { DocFormat, PauseKind } from "./spec/options.ts";
export type { Json, JsonSchema } from "./spec/spec.ts";
export { defineTool, type ResultOf, type ToolConfig } from "./tools/define-tool.ts";
export type { ToolGroup } from "./tools/group.ts";
export { schemaOf } from "./tools/own-schema.ts";
export type { Schema, StandardSchema } from "./tools/standard-schema.ts";
export { type ToolDecorator, type ToolFunction, type ToolMark, tool } from "./tools/tool.ts";
export { ToolKit } from "./tools/tool-kit.ts";
export type { CacheStore, Duration, KitOptions, MethodName, ToolOptions } from "./tools/tool-options.ts";
export { toolsOf } from "./tools/tool-set.ts";
export type {
  Answer,
  CallOptions,
  HookCall,
  HookOptions,
  HookResult,
  Int,
  Tool,
  ToolArguments,
  ToolContext,
  ToolHooks,
  ToolSource,
} from "./tools/types.ts";
