import type { Model } from "../../model/port.ts";

/** The options of `anthropic(id, options)`. */
export interface AnthropicOptions {
  /** Default: `ANTHROPIC_API_KEY`, then `ANTHROPIC_AUTH_TOKEN`. Login profiles and federation need `client`. */
  apiKey?: string | undefined;
  /** Default: `ANTHROPIC_BASE_URL`, then Anthropic's API. */
  baseURL?: string | undefined;
  fetch?: typeof fetch | undefined;
  /** Your own client of Anthropic's SDK, in place of `apiKey`, `baseURL` and `fetch`. */
  client?: { messages: { create(body: never, options: never): unknown } } | undefined;
  /** The most tokens in one reply, thinking included. 32,000 by default. */
  maxTokens?: number | undefined;
  /** Tools that Anthropic runs, as the API describes them: `{ type, name, ... }`. */
  serverTools?: readonly object[] | undefined;
  /** Names for the `anthropic-beta` header. */
  betas?: readonly string[] | undefined;
  /** More fields for each request, such as `{ output_config: { effort: "low" } }`. */
  extraBody?: Record<string, unknown> | undefined;
}

/** A model of Anthropic's Messages API. The SDK loads with the first request. */
export function anthropic(id: string, options: AnthropicOptions = {}): Model {
  let loading: Promise<Model> | undefined;
  return {
    async generate(request) {
      loading ??= import("./connect.ts").then(({ connect }) => connect(id, options));
      return (await loading).generate(request);
    },
  };
}
