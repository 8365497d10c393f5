/** With no argument, asks for a refund and prints the approved messages. With those, answers and prints what the model is told. */
import { streamText } from "ai";
import { MockLanguageModelV3, simulateReadableStream } from "ai/test";
import { defineTool } from "toolwright";
import { toAiSdkTools } from "toolwright/ai-sdk";

const [stored] = process.argv.slice(2);
const refund = defineTool({
  name: "refund",
  description: "Refund.",
  requiresConfirmation: true,
  run: () => "Refunded.",
});
const call = { type: "tool-call", toolCallId: "toolu_01A09q90qw90lq917835lQ9", toolName: "refund", input: "{}" };
const finishReason = { unified: stored ? "stop" : "tool-calls" };
const finish = { type: "finish", finishReason, usage: { inputTokens: {}, outputTokens: {} } };
const stream = simulateReadableStream({ chunks: stored ? [finish] : [call, finish] });
const model = new MockLanguageModelV3({ doStream: { stream } });
const messages = stored ? JSON.parse(stored) : [{ role: "user", content: "Go." }];
const result = streamText({ model, tools: toAiSdkTools({ refund }), messages });
const content = await result.content;

if (stored) console.log(model.doStreamCalls[0].prompt.at(-1).content.at(-1).output.value);
else {
  const { approvalId } = content.find((part) => part.type === "tool-approval-request");
  const answer = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
  console.log(JSON.stringify([...messages, ...(await result.responseMessages), answer]));
}
