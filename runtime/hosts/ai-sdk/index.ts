export type { EncodeSettings } from "../../call/outcome.ts";
export { type AiSdkModel, type AiSdkModelOptions, fromAiSdkModel } from "../../providers/ai-sdk/model.ts";
export { type AiSdkToolsOptions, toAiSdkTools } from "./tools.ts";
