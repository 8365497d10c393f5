import type { Route } from "../../errors/models.ts";
import type { RequestLimits } from "../../files/limits.ts";
import type { Wire } from "../wire.ts";

/** The options of `anthropic(id, options)`. */
export interface AnthropicOptions {
  /** Default: `ANTHROPIC_API_KEY`, then `ANTHROPIC_AUTH_TOKEN`, then the SDK's login profile or federation. */
  apiKey?: string | undefined;
  /** Default: `ANTHROPIC_BASE_URL`, then Anthropic's API. */
  baseURL?: string | undefined;
  fetch?: typeof fetch | undefined;
  /** Your own client of Anthropic's SDK, or of its Bedrock or Vertex SDK, in place of `apiKey`, `baseURL` and `fetch`. */
  client?: { messages: { create(body: never, options: never): unknown } } | undefined;
  /** The most tokens in one reply, thinking included. 32,000 by default. */
  maxTokens?: number | undefined;
  /** How much work the model puts into a reply. The default is the model's own. */
  effort?: "low" | "medium" | "high" | "xhigh" | "max" | undefined;
  /** `"summarized"` shows the model's thinking, and `"omitted"` hides it. An object is the API's `thinking` field. */
  thinking?: "summarized" | "omitted" | { type?: string; display?: string; [field: string]: unknown } | undefined;
  /** How long the prompt cache lasts after each use: `"5m"` by default. */
  cacheTtl?: "5m" | "1h" | undefined;
  /** More headers for each request. */
  headers?: Record<string, string> | undefined;
  /** Tools that Anthropic runs, as the API describes them: `{ type, name, ... }`. */
  serverTools?: readonly object[] | undefined;
  /** Names for the `anthropic-beta` header. */
  betas?: readonly string[] | undefined;
  /** More fields for each request, such as `{ service_tier: "standard_only" }`. */
  extraBody?: Record<string, unknown> | undefined;
}

/** What the options come to, once they are checked. */
export interface Settings {
  /** Fields of each request's body. */
  fields: Wire;
  headers: Record<string, string>;
  /** The value of each `cache_control`. */
  cacheMark: Wire;
  serverTools: readonly Wire[];
  /** The `container` of `extraBody`, such as one with skills. */
  container?: Wire | string | undefined;
  limits: RequestLimits;
  route: Route;
  /** Sends a request through the user's client, if there is one. */
  send?: Send | undefined;
}

/** A request's JSON, in pieces. A message that has not changed is the same object in the next request. */
export interface Body {
  /** An object that is still open, with every field but `messages`. */
  head: string;
  messages: { json: string }[];
}

export type Send = (
  body: Body,
  options: { headers: Record<string, string>; signal: AbortSignal },
) => PromiseLike<AsyncIterable<Wire>>;
