export { Agent } from "./agent/agent.ts";
export type { AsToolOptions } from "./agent/as-tool.ts";
export type { AgentOptions, LastParameter, PrintOptions, ResumeOptions, RunOptions } from "./agent/options.ts";
export { RunError } from "./agent/run-error.ts";
export type { RunStream } from "./agent/stream.ts";
export { Task, type TaskOptions } from "./agent/task.ts";
export type { Answers, ToolCall } from "./call/step.ts";
export { RetryableError, ToolError, ToolwrightError } from "./errors/classes.ts";
export type { ErrorCode } from "./errors/codes.ts";
export type { Middleware, ModelCall, ModelChoice, NextModel, NextRun, RunRequest } from "./loop/middleware.ts";
export type { FailedRun, Run, RunEvent, Step } from "./loop/run.ts";
export type { PendingCall, RunState } from "./loop/state.ts";
export type { HistoryMessage, Message } from "./model/messages.ts";
export type { Model, ModelReply, ModelRequest, Usage } from "./model/port.ts";
export type { Claims } from "./policies/claims.ts";
export type { NextTool, RunInfo, ToolRequest } from "./policies/policy.ts";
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
export type { CallOptions, Tool } from "./tools/tool.ts";
export type { CacheStore, Duration, KitOptions, MethodName, ToolOptions } from "./tools/tool-options.ts";
export type {
  Answer,
  AnyDeps,
  HookCall,
  HookOptions,
  HookResult,
  Int,
  RunContext,
  ToolArguments,
  ToolContext,
  ToolHooks,
  ToolSource,
} from "./tools/types.ts";
