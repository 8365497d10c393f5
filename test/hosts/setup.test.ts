import { expect, test } from "vitest";
import { toAiSdkTools } from "../../runtime/hosts/ai-sdk/index.ts";
import { PROVIDERS } from "../ai-sdk/providers.ts";

test("the shared tests get AI SDK 7 and the packed package", async () => {
  expect((await PROVIDERS.google([])).model.specificationVersion).toBe("v4");
  const misuse = async () => toAiSdkTools([], { misspelt: true } as never);
  await expect(misuse()).rejects.toHaveProperty("stack", expect.stringContaining("node_modules/toolwright/dist"));
});
