import type { Model } from "../../model/port.ts";
import type { AnthropicOptions } from "./options.ts";

export type { AnthropicOptions };

/** The models from the fifth generation on, under any cloud's prefix. */
const MILLION_TOKENS = /claude-[a-z]+-[5-9]/;

/** A model of Anthropic's Messages API. The SDK loads with the first request. */
export function anthropic(id: string, options: AnthropicOptions = {}): Model {
  let loading: Promise<Model> | undefined;
  return {
    id,
    provider: "anthropic",
    contextWindow: MILLION_TOKENS.test(id) ? 1_000_000 : undefined,
    hasOwnSpans: Object(options?.client).openTelemetry?.traces?.enabled,
    async generate(request) {
      loading ??= import("./connect.ts").then(({ connect }) => connect(id, options));
      return (await loading).generate(request);
    },
  };
}
