/** The peer's agent: `generateText` in the workflow, with a tool that is an activity. */
import { temporalProvider } from "@temporalio/ai-sdk/workflow";
import { proxyActivities } from "@temporalio/workflow";
import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";

const { readPage } = proxyActivities({ startToCloseTimeout: "1 minute" });

export async function peerAgent(prompt) {
  const { text } = await generateText({
    model: temporalProvider.languageModel("scripted"),
    prompt,
    tools: {
      readPage: tool({
        description: "Read a page.",
        inputSchema: z.object({ page: z.number() }),
        // Not `readPage` itself, which would also be sent the whole conversation as its second argument.
        execute: (input) => readPage(input),
      }),
    },
    stopWhen: stepCountIs(1000),
  });
  return text;
}
