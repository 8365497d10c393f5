import { Agent, type Model, Runner, setTracingDisabled, tool, Usage } from "@openai/agents";
import { expect, test } from "vitest";
import { schemaOf, type Tool } from "../../runtime/index.ts";
import { later, ledger, refund } from "../mcp/desk.ts";
import type { Loose } from "../support/stand-in/request.ts";
import { only } from "../tools/support.ts";

setTracingDisabled(true);

const adapt = (ours: Tool) =>
  tool({ name: ours.name, description: ours.description, parameters: ours.input, execute: (args) => ours.call(args) });

const call = (name: string, args: object, callId: string) => ({
  type: "function_call",
  callId,
  name,
  arguments: JSON.stringify(args),
});

test("OpenAI Agents takes tool.input and schemaOf, and cannot run a tool that needs approval", async () => {
  const at = "2027-01-01T00:00:00Z";
  const turns = [
    // Its strict mode makes the model send null for an optional property.
    [
      call("later", { at, days: null }, "1"),
      call("later", { at: "soon" }, "2"),
      call("refund", { order: "A1", cents: "5" }, "3"),
    ],
    [
      {
        type: "message",
        role: "assistant",
        status: "completed",
        content: [{ type: "output_text", text: JSON.stringify({ at }) }],
      },
    ],
  ];
  const requests: Loose[] = [];
  const model = {
    getResponse: async (request: Loose) => ({ usage: new Usage(), output: turns[requests.push(request) - 1] }),
  };
  const agent = new Agent({
    name: "Desk",
    model: model as unknown as Model,
    tools: [adapt(only(later)), adapt(only(refund))],
    outputType: schemaOf<{ at: Date }>(),
  });
  const { finalOutput } = await new Runner({ tracingDisabled: true }).run(agent, "Go.");

  expect(finalOutput).toEqual({ at: new Date(at) });
  expect(requests[0]?.tools[0].parameters).toMatchObject({ required: ["at", "days"], additionalProperties: false });
  const told = requests[1]?.input.flatMap((item: Loose) => item.output?.text ?? []);
  expect(told).toEqual([
    '{"at":"2027-01-02T00:00:00.000Z"}',
    expect.stringMatching(/error/i),
    expect.stringMatching(/error/i),
  ]);
  expect(ledger()).toEqual([]);
});
