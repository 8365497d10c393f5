export type { EncodeSettings } from "../../policies/policy.ts";
export { type AiSdkModel, type AiSdkModelOptions, fromAiSdkModel } from "../../providers/ai-sdk/model.ts";
export type { AiSdkToolsOptions } from "./options.ts";
export { toAiSdkTools } from "./tools.ts";
