import Anthropic from "@anthropic-ai/sdk";
import { betaStandardSchemaOutputFormat, betaStandardSchemaTool } from "@anthropic-ai/sdk/helpers/beta/standard-schema";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { Agent, anthropic, defineTool, type StandardSchema, schemaOf, Task } from "../../runtime/index.ts";
import { later, ledger, refund } from "../mcp/desk.ts";
import { textOf, toolCall, toolResults } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { only } from "../tools/support.ts";

const request = { model: "claude-sonnet-5-6", max_tokens: 100, messages: [{ role: "user" as const, content: "Go." }] };

test("Anthropic's tool runner takes tool.input, and cannot run a tool that needs approval", async () => {
  const calls = [
    toolCall("later", { at: "2027-01-01T00:00:00Z" }),
    toolCall("later", { at: "soon" }),
    toolCall("refund", { order: "A1", cents: "5" }),
  ];
  const api = await standIn([calls, "Done."]);
  const tools = [only(later), only(refund)].map((ours) =>
    betaStandardSchemaTool({
      name: ours.name,
      description: ours.description,
      inputSchema: ours.input,
      run: async (args) => JSON.stringify(await ours.call(args)),
    }),
  );
  await new Anthropic(api.options).beta.messages.toolRunner({ ...request, tools, thread: false });
  expect(api.requests.flatMap(toolResults).map((it) => textOf(it.content))).toEqual([
    '{"at":"2027-01-02T00:00:00.000Z"}',
    expect.stringContaining("soon"),
    expect.stringContaining("did not run"),
  ]);
  expect(ledger()).toEqual([]);
});

test("Anthropic's output format takes schemaOf", async () => {
  const api = await standIn(['{"at":"2027-01-01T00:00:00Z"}']);
  const format = betaStandardSchemaOutputFormat(schemaOf<{ at: Date }>());
  const message = await new Anthropic(api.options).beta.messages.parse({ ...request, output_config: { format } });
  expect(message.parsed_output).toEqual({ at: new Date("2027-01-01") });
});

const shout = (text: string) => text.toUpperCase();

describe.each<[string, StandardSchema<{ city: string; days: number }>]>([
  ["zod", z.object({ city: z.string().transform(shout), days: z.number().max(7) })],
  [
    "valibot",
    toStandardJsonSchema(
      v.object({ city: v.pipe(v.string(), v.transform(shout)), days: v.pipe(v.number(), v.maxValue(7)) }),
    ),
  ],
  ["ArkType", type({ city: type("string").pipe(shout), days: "number <= 7" })],
])("a schema of %s", (_, schema) => {
  const [wrong, right] = [9, 2].map((days) => ({ city: "Oslo", days }));

  test("is a tool's input and a task's output", async () => {
    const plan = defineTool({ name: "plan", description: "Plan.", input: schema, run: ({ city }) => city });
    const calls = [toolCall("plan", wrong), toolCall("plan", right)];
    const api = await standIn([calls, JSON.stringify(wrong), JSON.stringify(right)]);
    const agent = new Agent(anthropic(request.model, api.options), { tools: [plan] });
    expect(await agent.do(new Task({ description: "Go.", output: schema }))).toEqual({ city: "OSLO", days: 2 });
    expect(api.requests[0]?.tools?.[0]?.input_schema.properties.days).toMatchObject({ maximum: 7 });
    const told = api.requests.flatMap(toolResults).map((it) => textOf(it.content));
    expect(told).toEqual([expect.stringContaining("days"), "OSLO"]);
  });
});
