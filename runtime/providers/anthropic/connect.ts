/** Sends requests through Anthropic's SDK. Only `import()` may reach this module, as it brings the SDK along. */
import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import { sendFitted } from "../../files/fit.ts";
import { ANTHROPIC_LIMITS } from "../../files/limits.ts";
import type { Message } from "../../model/messages.ts";
import type { Model, ModelReply, ModelRequest } from "../../model/port.ts";
import { withinDeadline } from "../deadline.ts";
import { Assembly } from "./assembly.ts";
import type { AnthropicOptions, Send, Settings } from "./options.ts";
import { type Prefix, Prefixes } from "./prefix.ts";
import { Transcripts } from "./transcript.ts";

const CONNECTION_OPTION = /^(apiKey|baseURL|fetch)$/;

async function settingsOf(id: string, options: AnthropicOptions): Promise<Settings> {
  const defaults: Settings = {
    fields: { model: id, max_tokens: 32_000, stream: true },
    headers: { "content-type": "application/json" },
    cacheMark: { type: "ephemeral" },
    serverTools: [],
    limits: ANTHROPIC_LIMITS,
    route: "Anthropic",
  };
  if (Object.keys(options).every((name) => CONNECTION_OPTION.test(name))) return defaults;
  return (await import("./settings.ts")).applyOptions(defaults, options);
}

function makeClient({ apiKey, baseURL, fetch: given }: AnthropicOptions): BaseAnthropic {
  return new BaseAnthropic({
    apiKey: apiKey?.trim() || undefined,
    baseURL,
    // A request's span is for a middleware to make, and there must not be two.
    openTelemetry: false,
    async fetch(url, init) {
      const response = await (given ?? fetch)(url, init);
      return response.ok ? response : (await import("./faults.ts")).withoutLongWait(response);
    },
  });
}

export async function connect(id: string, options: AnthropicOptions): Promise<Model> {
  const settings = await settingsOf(id, options);
  const { headers, limits } = settings;
  const prefixes = new Prefixes(settings);
  const transcripts = new Transcripts(settings);
  let client: BaseAnthropic | undefined;

  const sendOurselves: Send = async ({ head, messages }, { signal }) => {
    client ??= makeClient(options);
    // `fetch` would put a key that it cannot send in its error's message.
    if (/[^ -~]/.test(client.apiKey ?? client.authToken ?? "")) throw (await import("./faults.ts")).unsendableKey();
    const body = `${head},"messages":[${messages.map(({ json }) => json).join()}]}`;
    return client.post("/v1/messages", { body, headers, signal, stream: true });
  };
  const send = settings.send ?? sendOurselves;

  async function ask(request: ModelRequest, prefix: Prefix, messages: readonly Message[]): Promise<ModelReply> {
    const { body, binding } = await transcripts.write(prefix, messages);
    const assembly = new Assembly(request);
    let isInTime = true;
    let hasBegun = false;
    let error: unknown;
    try {
      isInTime = await withinDeadline(async (signal, onWhole) => {
        const events = await send(body, { headers, signal });
        hasBegun = true;
        for await (const event of events) {
          assembly.add(event);
          if (event.type === "message_stop") onWhole();
        }
      }, request.signal);
    } catch (thrown) {
      error = thrown;
    }
    if (assembly.isWhole) return assembly.reply(binding);

    // A client that found no key would never look again.
    if (!client?.credentials) client = undefined;
    const { afterFailure } = await import("./faults.ts");
    const reply = await afterFailure(request, settings, { error, hasBegun, isLate: !isInTime });
    return { ...reply, usage: assembly.usage };
  }

  return {
    async generate(request) {
      const prefix = await prefixes.of(request);
      const room = { ...limits, bytes: limits.bytes - prefix.bytes };
      return sendFitted(request.messages, room, (messages) => ask(request, prefix, messages));
    },
  };
}
