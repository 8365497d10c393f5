/** Our tools as the AI SDK's. It needs only the SDK's types, so it loads nothing and serves versions 6 and 7 alike. */
import type { Tool as AiSdkTool, ModelMessage } from "ai";
import { checkNames } from "../../base/check-names.ts";
import { Lane } from "../../base/lane.ts";
import { type CallEnding, callTool } from "../../call/call-tool.ts";
import { prepareCall } from "../../call/dispatch.ts";
import { checkHostOptions, HOST_OPTIONS, requireDeps } from "../../call/host-options.ts";
import type { CallRequest, StepSettings } from "../../call/step.ts";
import { ToolError, ToolwrightError } from "../../errors/classes.ts";
import { NO_USAGE } from "../../model/usage.ts";
import { type Claims, customLedger } from "../../policies/claims.ts";
import type { HostOptions } from "../../policies/policy.ts";
import { strictEverywhere } from "../../providers/ai-sdk/schemas.ts";
import type { BoundTool } from "../../toolbox/bound-tool.ts";
import { ToolSet } from "../../toolbox/tool-set.ts";
import { DEFINITION, hooksIn } from "../../tools/definition.ts";
import { instructionsOf } from "../../tools/instructions.ts";
import type { ToolSource } from "../../tools/types.ts";
import { approvalOf, claimsInMemory } from "./approvals.ts";
import { inputSchemaOf } from "./input.ts";
import { toModelOutput, toOutput } from "./output.ts";

/** The options of `toAiSdkTools`. */
export interface AiSdkToolsOptions extends HostOptions {
  /** For tools that take a `ToolContext`. */
  deps?: unknown;
  /** Gets each result that `showResult` gives to the user. A tool with `showResult: true` needs it. */
  onShow?: ((text: string, call: { name: string; callId: string }) => unknown) | undefined;
  /** Where approvals are spent, so that each runs its call once. By default, in this process's memory. */
  claims?: Claims | undefined;
}

interface HostCall {
  toolCallId: string;
  messages?: ModelMessage[];
  abortSignal?: AbortSignal | undefined;
}

const OPTION_NAMES = ["deps", "onShow", "claims", ...HOST_OPTIONS];

/** The calls of one step share their `messages`. */
const lanes = new WeakMap<object, Lane>();

function laneOf({ messages = [] }: HostCall): Lane {
  const lane = lanes.get(messages) ?? new Lane();
  lanes.set(messages, lane);
  return lane;
}

function obstacleTo(tool: BoundTool, options: AiSdkToolsOptions): string | undefined {
  const { showResult } = tool.options;
  if (tool.pause === "input")
    return "it asks the user for input, and the AI SDK can only ask for approval. Leave it out.";
  if (tool.pause === "external" && (showResult || tool[DEFINITION].hooks.length + hooksIn(options).length > 0)) {
    return "your app supplies its result there, so its hooks and showResult would be skipped. Remove them.";
  }
  if (showResult === true && !options.onShow) return 'its result is for the user alone. Pass "onShow" to receive it.';
  return undefined;
}

function adapt(tool: BoundTool, options: AiSdkToolsOptions, runId: string): AiSdkTool {
  const { name } = tool;
  const obstacle = obstacleTo(tool, options);
  if (obstacle) throw new ToolwrightError("unsupported-tool", `"${name}" cannot go to the AI SDK: ${obstacle}`);
  const { deps, claims = claimsInMemory, onShow } = options;
  const settingsOf = ({ abortSignal: signal }: HostCall): StepSettings => {
    return { runId, step: 0, usage: NO_USAGE, deps, signal, host: options };
  };
  const requestOf = (input: unknown, { toolCallId }: HostCall): CallRequest => {
    return { id: toolCallId, callId: crypto.randomUUID(), tool: name, input };
  };

  async function run(input: unknown, call: HostCall): Promise<CallEnding> {
    const approval = tool.pause && approvalOf(call.messages, call.toolCallId);
    if (!approval) return callTool(tool[DEFINITION], requestOf(input, call), settingsOf(call));
    async function spend(): Promise<boolean> {
      const key = `ai-sdk:${approval}:${call.toolCallId}`;
      const isOurs = await customLedger(claims)
        .claim(key)
        .catch((cause) => {
          throw new ToolError("The call was not run: its approval could not be recorded.", { cause });
        });
      if (isOurs) return true;
      throw new ToolError(
        "This approval was already used, so the call did not run again. Its outcome is unknown here.",
      );
    }
    const request = { ...requestOf(input, call), answer: { approve: true } } as const;
    return callTool(tool[DEFINITION], request, { ...settingsOf(call), spend });
  }

  async function execute(input: unknown, call: HostCall): Promise<unknown> {
    const { change, outcome } = await laneOf(call).run(tool.options.sequential, () => run(input, call));
    const encoded = change.result;
    if (!encoded || !outcome) throw new ToolError(`"${name}" needs the user's approval, so it did not run.`);
    if (outcome.status === "failed") throw new ToolError(encoded.text, { cause: outcome.error });
    try {
      if (encoded.shown !== undefined) await onShow?.(encoded.shown, { name, callId: call.toolCallId });
    } catch (cause) {
      throw new ToolError("The call ran, but its result could not be shown to the user.", { cause });
    }
    return toOutput(encoded, typeof outcome.result === "string");
  }

  const needsApproval = async (input: unknown, call: HostCall): Promise<boolean> =>
    (await prepareCall(tool[DEFINITION], requestOf(input, call), settingsOf(call))).status === "paused";

  const described = {
    description: [tool.description, instructionsOf([tool[DEFINITION]])].filter(Boolean).join("\n\n"),
    inputSchema: inputSchemaOf(tool),
    ...(tool.options.strict && strictEverywhere(tool.inputSchema) && { strict: true }),
  };
  // With no `execute`, the SDK ends the step and leaves the call to the app.
  if (tool.pause === "external") return described;
  return { ...described, execute, toModelOutput, ...(tool.pause && { needsApproval }) };
}

/** Tools for `generateText`, `streamText` and the agents of the Vercel AI SDK. Each call runs the whole pipeline. */
export function toAiSdkTools(tools: ToolSource, options: AiSdkToolsOptions = {}): Record<string, AiSdkTool> {
  checkNames("toAiSdkTools", options, OPTION_NAMES);
  checkHostOptions("toAiSdkTools", options);
  const given = new ToolSet(tools).tools;
  requireDeps(
    given.map((tool) => tool[DEFINITION]),
    options.deps,
  );
  const runId = crypto.randomUUID();
  return Object.fromEntries(given.map((tool) => [tool.name, adapt(tool, options, runId)]));
}
