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
export { RetryableError, ToolError, ToolwrightError } from "./errors/classes.ts";
export type { HistoryMessage, Message } from "./model/messages.ts";
export type { Model, ModelReply, ModelRequest, Usage } from "./model/port.ts";
export { type AnthropicOptions, anthropic } from "./providers/anthropic/index.ts";
export type { DocFormat, PauseKind } from "./spec/options.ts";
export type { Json, JsonSchema } from "./spec/spec.ts";
export { defineTool, type ResultOf, type ToolConfig } from "./toolbox/define-tool.ts";
export type { ToolGroup } from "./toolbox/group.ts";
export { schemaOf } from "./toolbox/own-schema.ts";
export { type ToolDecorator, type ToolFunction, type ToolMark, tool } from "./toolbox/tool.ts";
export { ToolKit } from "./toolbox/tool-kit.ts";
export { toolsOf } from "./toolbox/tool-set.ts";
export type { Schema, StandardSchema } from "./tools/standard-schema.ts";
export type { CacheStore, Duration, KitOptions, MethodName, ToolOptions } from "./tools/tool-options.ts";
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
