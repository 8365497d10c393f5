/** Sends requests through Anthropic's SDK. Only `import()` may reach this module, as it brings the SDK along. */
import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import type { Messages } from "@anthropic-ai/sdk/resources/messages/messages";
import { sleep } from "../../base/abort.ts";
import type { Model, ModelReply, ModelRequest } from "../../model/port.ts";
import { Assembly } from "./assembly.ts";
import { explain, isTransient } from "./faults.ts";
import type { AnthropicOptions } from "./index.ts";
import { withoutLongWaits } from "./long-waits.ts";
import { checkKey, checkOptions } from "./options.ts";
import { Prefixes } from "./prefix.ts";
import { Transcript } from "./transcript.ts";

const RETRY_DELAY_MS = 400;

export function connect(id: string, options: AnthropicOptions): Model {
  checkOptions(options);
  const { apiKey, baseURL, fetch, client, maxTokens = 32_000, betas = [] } = options;
  const head = { model: id, max_tokens: maxTokens, stream: true } as const;
  const headers = { "content-type": "application/json", ...(betas.length > 0 && { "anthropic-beta": betas.join() }) };
  const prefixes = new Prefixes(head, options);
  const transcripts = new WeakMap<object, Transcript>();
  let own: BaseAnthropic | undefined;

  function send(body: string, signal: AbortSignal | undefined): PromiseLike<AsyncIterable<object>> {
    // Clients for other clouds rewrite the body, so they need it as an object.
    if (client)
      return (client.messages as Messages).create({ ...JSON.parse(body), ...head }, { headers, signal }) as never;
    own ??= new BaseAnthropic({ apiKey: apiKey?.trim() || undefined, baseURL, fetch: withoutLongWaits(fetch) });
    checkKey(own.apiKey);
    return own.post("/v1/messages", { body, headers, signal, stream: true });
  }

  async function generate(request: ModelRequest): Promise<ModelReply> {
    let transcript = transcripts.get(request.messages);
    if (!transcript?.serves(request)) {
      transcript = new Transcript(request, prefixes.of(request));
      transcripts.set(request.messages, transcript);
    }
    const assembly = new Assembly(request.onDelta, transcript);
    let events: AsyncIterable<object> | undefined;
    let cause: unknown;
    try {
      events = await send(transcript.body(), request.signal);
      for await (const event of events) assembly.add(event);
      if (assembly.isWhole) return assembly.reply();
    } catch (error) {
      // The SDK has already retried whatever failed before the stream began.
      if (events && isTransient(error)) cause = error;
      else {
        // A client that found no key would never look again.
        own = undefined;
        throw explain(error, id);
      }
    }
    await sleep(RETRY_DELAY_MS * (0.5 + Math.random()), request.signal);
    const detail = `The reply broke off${cause instanceof Error ? `: ${cause.message}` : "."}`;
    return { content: [], stop: "retry", detail, cause, usage: assembly.usage };
  }

  return { generate };
}
