/**
 * The entry of the prebuilt SDK, as loading its 373 modules one by one would double the time to start. In dist/ the
 * adapter imports "#anthropic-sdk", which package.json maps to this copy on Node, and to the installed SDK elsewhere.
 */
export { BaseAnthropic } from "@anthropic-ai/sdk/client";
