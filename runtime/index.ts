export { Agent } from "./agent/agent.ts";
export type { AsToolOptions } from "./agent/as-tool.ts";
export type {
  AgentOptions,
  Answers,
  Claims,
  LastParameter,
  ModelChoice,
  ResumeOptions,
  RunOptions,
} from "./agent/options.ts";
export type { FailedRun, PendingCall, Run, RunEvent, Step, ToolCall } from "./agent/run.ts";
export { RunError } from "./agent/run-error.ts";
export type { RunState } from "./agent/state.ts";
export { Task, type TaskOptions } from "./agent/task.ts";
export { RetryableError, ToolError, ToolwrightError } from "./errors.ts";
export { type AnthropicOptions, anthropic } from "./model/anthropic/index.ts";
export type { HistoryMessage, Message } from "./model/messages.ts";
export type { Model, ModelReply, ModelRequest, Usage } from "./model/port.ts";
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
  AnyDeps,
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
