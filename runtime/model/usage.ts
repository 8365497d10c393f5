import type { Usage } from "./port.ts";

export const NO_USAGE: Usage = Object.freeze({
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
});

export const addUsage = (total: Usage, more: Partial<Usage> = {}): Usage => ({
  inputTokens: total.inputTokens + (more.inputTokens ?? 0),
  outputTokens: total.outputTokens + (more.outputTokens ?? 0),
  cacheReadTokens: total.cacheReadTokens + (more.cacheReadTokens ?? 0),
  cacheWriteTokens: total.cacheWriteTokens + (more.cacheWriteTokens ?? 0),
});

/** The tokens that went to the model, cached ones included. */
export const promptTokens = (usage: Usage): number =>
  usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
