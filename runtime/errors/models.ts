/** The errors of models and of attachments. A plain run does not load this file. */
import { fault, type ToolwrightError } from "./classes.ts";

const GIVE_KEY = "Set ANTHROPIC_API_KEY, or pass the model as anthropic(id, { apiKey }).";

const messageOf = (cause: unknown): string => Object(cause).message ?? String(cause);

export const requestFailed = (provider: string, cause: unknown, outage: boolean): ToolwrightError =>
  fault("model-failed", `The request to ${provider} failed: ${messageOf(cause)}`, { cause, outage });

export const pastDeadline = (provider: string, minutes: number): ToolwrightError =>
  fault("model-failed", `The request to ${provider} had no whole reply after ${minutes} minutes.`, { outage: true });

export const contextOverflow = (id: string, cause: unknown): ToolwrightError =>
  fault(
    "context-overflow",
    `The conversation is too long for ${id}. Resume the error's run.state under compact() from ` +
      `"toolwright/middleware", or shorten the history and the results. (${messageOf(cause)})`,
    { cause },
  );

export const missingAnthropicKey = (): ToolwrightError =>
  fault("missing-api-key", `There is no Anthropic API key or login profile. ${GIVE_KEY}`);

export const unsendableKey = (): ToolwrightError =>
  fault(
    "invalid-api-key",
    "The Anthropic API key holds a line break, a curly quote or another stray character. Copy it again.",
  );

const CREDENTIAL_FIXES = {
  Anthropic: `${GIVE_KEY} A login profile may need a new login.`,
  client: 'Check those of the "client" that you passed to anthropic().',
  Bedrock: "Check the client's AWS credentials and region, and that they may invoke this model.",
  Vertex: "Check the client's Google credentials, project and region, and that they may call this model.",
};

/** Who makes the requests of `anthropic()`: our own client, the user's, or the user's for a cloud. */
export type Route = keyof typeof CREDENTIAL_FIXES;

export const credentialsRefused = (route: Route, cause: unknown): ToolwrightError =>
  fault("invalid-api-key", `The credentials were not accepted. ${CREDENTIAL_FIXES[route]} (${messageOf(cause)})`, {
    cause,
  });

export function unknownClaudeModel(id: string, route: Route, cause: unknown): ToolwrightError {
  const isCloud = route === "Bedrock" || route === "Vertex";
  const fix = isCloud ? `use an id that ${route} lists for your region` : "use a current id, such as claude-sonnet-5-6";
  return fault("unknown-model", `There is no model ${JSON.stringify(id)}. It may be misspelt or retired: ${fix}.`, {
    cause,
  });
}

export const invalidAnthropicOption = (problem: string): ToolwrightError =>
  fault("invalid-option", `anthropic(): ${problem}`);

export const serverToolClash = (name: string): ToolwrightError =>
  fault("duplicate-tool", `A tool and a server tool are both named "${name}". Rename yours.`);

const STRICT_KINDS = {
  tools: "strict tools",
  optionals: "optional parameters in strict tools",
  unions: "unions in strict tools",
};

export const pastStrictLimit = (kind: keyof typeof STRICT_KINDS, count: number, limit: number): ToolwrightError =>
  fault(
    "strict-limit",
    `This run has ${count} ${STRICT_KINDS[kind]}, and Anthropic allows ${limit}. ` +
      'Take "strict" off some tools: their arguments are checked without it too.',
  );

export const notAnAiSdkModel = (): ToolwrightError =>
  fault(
    "invalid-model",
    'fromAiSdkModel takes a language model of AI SDK 6 or 7, such as openai("gpt-5"). ' +
      "Install its provider: npm install @ai-sdk/openai",
  );

export const aiSdkModelTooOld = (): ToolwrightError =>
  fault(
    "invalid-model",
    "This model is from AI SDK 5 or older. Upgrade its provider package, such as: npm install @ai-sdk/openai@latest",
  );

export const aiSdkModelTooNew = (version: string): ToolwrightError =>
  fault(
    "invalid-model",
    `This model follows version ${version} of the AI SDK's specification, and toolwright knows v3 and v4. ` +
      "Use a provider package for AI SDK 6 or 7, or upgrade: npm install toolwright@latest",
  );

export const invalidRetryCount = (): ToolwrightError =>
  fault("invalid-option", 'fromAiSdkModel: "maxRetries" must be a whole number, 0 or more.');

export const missingProviderKey = (provider: string, cause: unknown): ToolwrightError =>
  fault("missing-api-key", `There is no key for ${provider}. ${messageOf(cause)}`, { cause });

export const providerKeyRefused = (provider: string, cause: unknown): ToolwrightError =>
  fault("invalid-api-key", `${provider} refused the key. Check the one that its provider has. (${messageOf(cause)})`, {
    cause,
  });

export const unknownProviderModel = (provider: string, id: string, cause: unknown): ToolwrightError =>
  fault("unknown-model", `${provider} has no model ${JSON.stringify(id)}. Check the id. (${messageOf(cause)})`, {
    cause,
  });

export const notAnAttachment = (index: number): ToolwrightError =>
  fault(
    "invalid-attachment",
    `Attachment ${index} is not a Blob or bytes. For a file, pass await openAsBlob(path) from "node:fs".`,
  );

export const attachmentsTooLarge = (bytes: number, limit: number): ToolwrightError =>
  fault(
    "invalid-attachment",
    `The attachments have ${bytes} bytes, and the limit is ${limit}. Send fewer or smaller ones.`,
  );

const ATTACHMENT_FAULTS = {
  unreadable: "cannot be read. If its file has changed, open it again.",
  unknown: "is not a PDF, a PNG, JPEG, GIF or WebP image, or Unicode text. Convert it.",
  empty: "is empty. Leave it out.",
};

export const unusableAttachment = (label: string, kind: keyof typeof ATTACHMENT_FAULTS): ToolwrightError =>
  fault("invalid-attachment", `Attachment ${label} ${ATTACHMENT_FAULTS[kind]}`);

export const attachmentPastLimit = (label: string, reason: string): ToolwrightError =>
  fault("invalid-attachment", `Attachment ${label} cannot be sent: ${reason}. Send fewer or smaller files.`);
