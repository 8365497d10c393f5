/** Checks and applies the options of `anthropic()`. A model with no more than a key, a URL and `fetch` never loads this. */
import { checkNames } from "../../base/check-names.ts";
import { invalidAnthropicOption, type Route } from "../../errors/models.ts";
import { CLOUD_LIMITS } from "../../files/limits.ts";
import { isPlain } from "../../spec/copy.ts";
import type { Wire } from "../wire.ts";
import type { AnthropicOptions, Send, Settings } from "./options.ts";

const NAMES = "apiKey baseURL fetch client maxTokens effort thinking cacheTtl headers serverTools betas extraBody";

const CHOICES = {
  effort: ["low", "medium", "high", "xhigh", "max"],
  thinking: ["summarized", "omitted"],
  cacheTtl: ["5m", "1h"],
};

/** Fields that the loop writes, with the option that sets each. */
const OWN_FIELDS = {
  model: "the model's id",
  max_tokens: '"maxTokens"',
  system: 'the Agent\'s "system"',
  tools: '"serverTools"',
  messages: 'the run\'s "history"',
  stream: "agent.do() for a whole answer",
};

/** A header that `fetch` cannot send would end up in its error's message, and it may be a secret. */
const isSendable = ([name, value]: [string, unknown]): boolean =>
  /^[\w!#$%&'*+.^`|~-]+$/.test(name) && typeof value === "string" && !/[^\t -~]/.test(value);

function problemIn(options: AnthropicOptions): string | undefined {
  const { client, apiKey, baseURL, fetch, maxTokens = 1, headers = {}, extraBody = {} } = options;
  if (client && (apiKey || baseURL || fetch))
    return 'With "client", set "apiKey", "baseURL" and "fetch" on the client.';
  if (client && typeof client.messages?.create !== "function") return '"client" must be a client of Anthropic\'s SDK.';
  if (!Number.isInteger(maxTokens) || maxTokens < 1) return '"maxTokens" must be a whole number above 0.';
  for (const name of ["betas", "serverTools"] as const) {
    if (!Array.isArray(options[name] ?? [])) return `"${name}" must be a list.`;
  }
  for (const [name, choices] of Object.entries(CHOICES)) {
    const value = Reflect.get(options, name);
    const isValid = value === undefined || choices.includes(value) || (name === "thinking" && isPlain(value));
    if (!isValid) return `"${name}" must be one of "${choices.join('", "')}".`;
  }
  if (!isPlain(headers)) return '"headers" must be a plain object of names and text.';
  const unsendable = Object.entries(headers).find((header) => !isSendable(header));
  if (unsendable) return `The header ${JSON.stringify(unsendable[0])} must be one line of ASCII text.`;
  const taken = Object.entries(OWN_FIELDS).find(([field]) => field in extraBody);
  return taken && `"extraBody" cannot set "${taken[0]}". Use ${taken[1]}.`;
}

function routeOf({ client }: AnthropicOptions): Route {
  if (!client) return "Anthropic";
  if ("awsRegion" in client) return "Bedrock";
  return "projectId" in client ? "Vertex" : "client";
}

function headersOf({ headers = {}, betas = [], extraBody = {} }: AnthropicOptions): Record<string, string> {
  const all = new Headers(headers);
  for (const beta of betas) all.append("anthropic-beta", beta);
  // The SDK's types list these two among the body's fields, but they travel as headers.
  if (extraBody.workspace_id) all.set("anthropic-workspace-id", String(extraBody.workspace_id));
  if (extraBody.user_profile_id) all.set("anthropic-user-profile-id", String(extraBody.user_profile_id));
  return Object.fromEntries(
    [...all].map(([name, value]) => [name, name === "anthropic-beta" ? value.replaceAll(", ", ",") : value]),
  );
}

/** A client takes its body as an object, which those for other clouds rewrite. */
function sendThrough(client: Wire): Send {
  const parsed = new WeakMap<object, Wire>();
  const parse = (message: { json: string }): Wire => {
    if (!parsed.has(message)) parsed.set(message, JSON.parse(message.json));
    return parsed.get(message) as Wire;
  };
  return ({ head, messages }, options) =>
    client.messages.create({ ...JSON.parse(`${head}}`), messages: messages.map(parse) }, options);
}

export function applyOptions(defaults: Settings, options: AnthropicOptions): Settings {
  checkNames("anthropic()", options, NAMES.split(" "));
  const problem = problemIn(options);
  if (problem) throw invalidAnthropicOption(problem);

  const { client, maxTokens, effort, thinking, cacheTtl, serverTools = [] } = options;
  const { cache_control, container, workspace_id: _, user_profile_id: __, ...extra }: Wire = options.extraBody ?? {};
  const fields: Wire = { ...defaults.fields, ...extra };
  if (maxTokens) fields.max_tokens = maxTokens;
  if (effort) fields.output_config = { ...fields.output_config, effort };
  if (thinking) fields.thinking = { type: "adaptive", ...(isPlain(thinking) ? thinking : { display: thinking }) };

  // Every mark has the same lifetime, as a longer one may not follow a shorter.
  const ttl = cacheTtl ?? cache_control?.ttl;
  const route = routeOf(options);
  return {
    fields,
    headers: { ...defaults.headers, ...headersOf(options) },
    cacheMark: { ...defaults.cacheMark, ...(ttl && { ttl }) },
    serverTools,
    container,
    limits: route === "Bedrock" || route === "Vertex" ? CLOUD_LIMITS : defaults.limits,
    route,
    send: client && sendThrough(client),
  };
}
