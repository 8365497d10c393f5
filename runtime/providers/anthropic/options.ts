import { checkNames } from "../../base/check-names.ts";
import { ToolwrightError } from "../../errors/classes.ts";
import type { AnthropicOptions } from "./index.ts";

const NAMES = ["apiKey", "baseURL", "fetch", "client", "maxTokens", "serverTools", "betas", "extraBody"];

/** Fields that the loop writes, with the option that sets each. */
const OWN_FIELDS = {
  model: "the model's id",
  max_tokens: '"maxTokens"',
  system: 'the Agent\'s "system"',
  tools: '"serverTools"',
  messages: 'the run\'s "history"',
  stream: "agent.do() for a whole answer",
};

function faultIn(options: AnthropicOptions): string | undefined {
  const { client, apiKey, baseURL, fetch, maxTokens = 1, extraBody = {} } = options;
  if (client && (apiKey || baseURL || fetch))
    return 'With "client", set "apiKey", "baseURL" and "fetch" on the client.';
  if (!Number.isInteger(maxTokens) || maxTokens < 1) return '"maxTokens" must be a whole number above 0.';
  const notList = (["betas", "serverTools"] as const).find((name) => !Array.isArray(options[name] ?? []));
  if (notList) return `"${notList}" must be a list.`;
  const taken = Object.entries(OWN_FIELDS).find(([field]) => field in extraBody);
  return taken && `"extraBody" cannot set "${taken[0]}". Use ${taken[1]}.`;
}

export function checkOptions(options: AnthropicOptions): void {
  checkNames("anthropic()", options, NAMES);
  const fault = faultIn(options);
  if (fault) throw new ToolwrightError("invalid-option", `anthropic(): ${fault}`);
}

/** `fetch` would put a key that it cannot send in its error's message. */
export function checkKey(key: unknown): void {
  if (typeof key !== "string" || !/[^ -~]/.test(key)) return;
  const message = "The Anthropic API key holds a line break, a curly quote or another stray character. Copy it again.";
  throw new ToolwrightError("invalid-api-key", message);
}
