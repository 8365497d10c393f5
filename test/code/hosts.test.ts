import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { toAiSdkTools } from "../../runtime/hosts/ai-sdk/index.ts";
import { codeMode } from "../../runtime/hosts/code/index.ts";
import { connectMcp } from "../../runtime/hosts/mcp/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { expectSameAfterReload, setUp } from "../chat/support.ts";
import { probe } from "../tools/support.ts";

test("an MCP tool with an output schema is declared with it, and gives a program its data", async () => {
  const inputSchema = { type: "object", properties: { reply: { type: "object" } } };
  const outputSchema = { type: "object", properties: { degrees: { type: "number" } }, required: ["degrees"] };
  const listed = [
    { name: "get-weather", inputSchema, outputSchema },
    { name: "talk", inputSchema },
  ];
  const server = fileURLToPath(new URL("../mcp/foreign-server.mjs", import.meta.url));
  const remote = await connectMcp({
    command: process.execPath,
    args: [server],
    env: { TOOLS: JSON.stringify(listed) },
  });
  onTestFinished(() => remote.close());
  const runCode = codeMode([remote]);
  expect(runCode.description).toMatch(
    /"get-weather"\(.*\): Promise<\{degrees: number\}>.*talk\(.*\): Promise<unknown>/s,
  );
  const reply = { content: [{ type: "text", text: "It is mild." }], structuredContent: { degrees: 12 } };
  const code = `const reply = ${JSON.stringify(reply)};
    return [await tools["get-weather"]({ reply }), await tools.talk({ reply: { content: reply.content } })];`;
  expect(await runCode.call({ code })).toBe('[{"degrees":12},"It is mild."]');
  expect(JSON.stringify(await remote.functions()[0].call({ reply }))).toContain("It is mild.");
});

test.each([true, false])(
  "a chat answers a pause in mid-program on another replica (approved: %s)",
  async (approved) => {
    const ran: string[] = [];
    const noting = (name, options = {}) => probe(() => ran.push(name), { name, ...options });
    const tools = [codeMode([noting("find"), noting("refund", { requiresConfirmation: true })])];
    const code = "return [await tools.find(), await tools.refund()];";
    const model = scriptedModel([{ tool: "run_code", args: { code } }, "Done."]);
    const { page, replica } = await setUp(model, { tools });
    await page.sendMessage({ text: "Go." });
    await page.settled();
    expect(page.lines[1]).toMatch(/run_code.*find = .*refund approval-requested/);
    const other = replica().tab();
    await other.load();
    await other.approve(approved);
    expect(ran).toEqual(approved ? ["find", "refund"] : ["find"]);
    expect(model.requests[1].messages.at(-1).content[0].text).toMatch(
      approved ? "[1,2]" : /denied.*taken effect.*find/s,
    );
    await expectSameAfterReload(other);
  },
);

test("run_code is read-only if all of its tools are, so that a host may repeat only such a program", () => {
  const read = probe(() => 1, { name: "read", readOnly: true });
  expect(codeMode([read]).options.readOnly).toBe(true);
  expect(codeMode([read, probe(() => 1, { name: "write" })]).options.readOnly).toBeUndefined();
});

test("the AI SDK is refused a program whose tool pauses", () => {
  const runCode = codeMode([probe(() => 1, { name: "refund", requiresConfirmation: true })]);
  expect(() => toAiSdkTools([runCode])).toThrow(/run_code.*refund|refund.*run_code/);
});
