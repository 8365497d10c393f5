/** What differs between the APIs behind the AI SDK's providers. */
import { checksum } from "../../base/checksum.ts";
import { ANTHROPIC_LIMITS, CLOUD_LIMITS, type RequestLimits } from "../../files/limits.ts";
import type { AnySchema } from "../../spec/map-schema.ts";
import type { JsonSchema } from "../../spec/spec.ts";
import { forOpenAi, forOpenApi, portable } from "./schemas.ts";

/** A language model from a provider package of AI SDK 6 or 7, such as `openai("gpt-5")`. */
export interface AiSdkModel {
  readonly specificationVersion: "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<{ stream: unknown }>;
}

/** Who made the model. It may be served by another, such as a cloud or a gateway. */
type Maker = "claude" | "openai" | "gemini" | "mistral" | "other";

export interface Dialect {
  maker: Maker;
  isV4: boolean;
  /** Whether the API is OpenAI's own, which enforces a typed answer beside tools. */
  isOpenAiApi: boolean;
  /** The key in a part's `native` under which this provider's metadata is kept. */
  key: string;
  /** Where a result's files go. A Chat Completions API would get them inside the result as a wall of base64 text. */
  resultFiles: "inside" | "after" | "nowhere";
  limits: RequestLimits;
  toSchema(schema: JsonSchema): AnySchema;
  /** A call's id as this API takes it. The transcript keeps the original. */
  toId(id: string): string;
}

const MAKERS: [Maker, RegExp][] = [
  ["claude", /anthropic|claude/i],
  ["mistral", /mistral|mixtral|(code|dev|magi|mini)stral|pixtral/i],
  ["gemini", /^google|gemini/i],
  ["openai", /^(openai|azure)\.| openai\//i],
];

const IDS: Partial<Record<Maker, RegExp>> = {
  claude: /^[\w-]+$/,
  mistral: /^[a-zA-Z0-9]{9}$/,
  openai: /^.{1,40}$/,
};

const USUAL_LIMITS: RequestLimits = { bytes: 19_000_000, images: 100 };
const LIMITS: Partial<Record<Maker, RequestLimits>> = {
  claude: ANTHROPIC_LIMITS,
  mistral: { ...USUAL_LIMITS, images: 8 },
  openai: { bytes: 45_000_000, images: 500 },
};

/** Nine letters or digits, which every API takes, and the same on every request. */
function shortId(id: string): string {
  const [high = "", low = ""] = checksum("", id).split(".");
  return high.padStart(5, "0").slice(-5) + low.padStart(4, "0").slice(-4);
}

function schemaFormOf(maker: Maker, { provider, specificationVersion }: AiSdkModel): Dialect["toSchema"] {
  if (maker === "openai") return forOpenAi;
  return maker === "gemini" && provider.startsWith("google") && specificationVersion === "v3" ? forOpenApi : portable;
}

function resultFilesOf(provider: string, isOpenAiApi: boolean): Dialect["resultFiles"] {
  if (!provider.endsWith(".chat") || provider.startsWith("google")) return "inside";
  return isOpenAiApi ? "after" : "nowhere";
}

export function dialectOf(model: AiSdkModel): Dialect {
  const { provider, modelId, specificationVersion } = model;
  const [maker = "other"] = MAKERS.find(([, name]) => name.test(`${provider} ${modelId}`)) ?? [];
  const isOpenAiApi = /^(openai|azure)\./.test(provider);
  const isOnCloud = maker === "claude" && /bedrock|vertex/i.test(provider);
  return {
    maker,
    isV4: specificationVersion === "v4",
    isOpenAiApi,
    key: `ai-sdk:${provider}`,
    resultFiles: resultFilesOf(provider, isOpenAiApi),
    limits: isOnCloud ? CLOUD_LIMITS : (LIMITS[maker] ?? USUAL_LIMITS),
    toSchema: schemaFormOf(maker, model),
    toId: (id) => (IDS[maker]?.test(id) === false ? shortId(id) : id),
  };
}
