/** Requests of their real size, which are too slow for `npm test`. */
import { createAnthropic } from "@ai-sdk/anthropic";
import { describe, expect, onTestFinished, test } from "vitest";
import { fromAiSdkModel } from "../../../runtime/hosts/ai-sdk/index.ts";
import { Agent, anthropic } from "../../../runtime/index.ts";
import { MODEL, probe } from "../../agent/support.ts";
import { png, type Responder, startStandIn, thinking, toolCall } from "../../support/stand-in/index.ts";

const ADAPTERS = {
  anthropic: (url: string) => anthropic(MODEL, { baseURL: url, apiKey: "dummy" }),
  fromAiSdkModel: (url: string) => fromAiSdkModel(createAnthropic({ baseURL: `${url}/v1`, apiKey: "dummy" })(MODEL)),
};

describe.each(Object.entries(ADAPTERS))("%s", (_, modelAt) => {
  async function run(script: Responder, result: () => unknown) {
    const api = await startStandIn(script, { record: false });
    onTestFinished(() => api.close());
    const done = await new Agent(modelAt(api.url), { tools: [probe("look", {}, result).tool] }).run("Go");
    expect([done.output, api.refusals]).toEqual(["Done.", []]);
    return done;
  }

  test("a 3 MB screenshot at each of 12 steps", async () => {
    const counts: number[] = [];
    const script: Responder = (request, index) => {
      counts.push(JSON.stringify(request).split('"base64"').length - 1);
      return index < 12 ? [thinking("On."), toolCall("look")] : "Done.";
    };
    const { messages } = await run(script, () => new Blob([png(1920, 1080, 3_000_000)]));
    expect(counts).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 3, 4, 5, 6, 7]);
    expect(JSON.stringify(messages).length).toBeGreaterThan(48_000_000);
  });

  test("200 long results in one turn", async () => {
    const calls = Array.from({ length: 200 }, () => toolCall("look"));
    const { messages } = await run(
      (_, index) => (index === 0 ? calls : "Done."),
      () => "é".repeat(99_000),
    );
    expect(Buffer.byteLength(JSON.stringify(messages))).toBeGreaterThan(39_000_000);
  });
});
