/** The real clients for Bedrock and Vertex. Each has its credentials spelt out, so that none is looked for elsewhere. */
import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";
import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import { describe, expect, test } from "vitest";
import { Agent, anthropic } from "../../../runtime/index.ts";
import { failure, MODEL, probe } from "../../agent/support.ts";
import { png, startStandIn, thinking, toolCall } from "../../support/stand-in/index.ts";
import { standIn } from "../../support/stand-in/vitest.ts";

const CLOUDS = {
  AWS(baseURL: string) {
    const client = new AnthropicBedrock({
      baseURL,
      awsRegion: "eu-west-1",
      awsAccessKey: "dummy",
      awsSecretKey: "dummy",
      apiKey: null,
    });
    return anthropic(`eu.anthropic.${MODEL}`, { client, cacheTtl: "1h" });
  },
  Google(url: string) {
    const authClient = { getRequestHeaders: async () => new Headers({ authorization: "Bearer dummy" }) };
    const client = new AnthropicVertex({ baseURL: `${url}/v1`, region: "global", projectId: "dummy", authClient });
    return anthropic(MODEL, { client, cacheTtl: "1h" });
  },
};

describe.each(Object.entries(CLOUDS))("on %s", (cloud, modelAt) => {
  test("a run thinks, calls tools and marks its cache", async () => {
    const api = await standIn([[thinking("Hm."), toolCall("find")], [thinking("More."), toolCall("find")], "Found."]);
    const agent = new Agent(modelAt(api.url), { system: "Be brief.", tools: [probe("find").tool] });
    expect(await agent.do("Go")).toBe("Found.");
    expect(api.requests.map((request) => JSON.stringify(request).match(/"1h"/g)?.length)).toEqual([3, 3, 3]);
    expect(JSON.stringify(api.requests[2])).toMatch(/Hm\..*More\./);
  });

  test("an image that only Anthropic's own API takes becomes a note", async () => {
    const api = await standIn([[toolCall("look")], "Ok"]);
    const tools = [probe("look", {}, () => new Blob([png(1, 1, 5_000_000)])).tool];
    await new Agent(modelAt(api.url), { tools }).do("Go");
    expect(JSON.stringify(api.requests[1])).toContain("too large for this provider");
  });

  test.each([401, 403])("a %i points at the cloud's credentials", async (status) => {
    const api = await startStandIn(() => ({ status }));
    const error = await failure(new Agent(modelAt(api.url)).do("Go")).finally(api.close);
    expect(error).toMatchObject({ code: "invalid-api-key", message: expect.stringContaining(`${cloud} credentials`) });
    expect(error.message).not.toContain("ANTHROPIC_API_KEY");
  });
});
