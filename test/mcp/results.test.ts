/** Structured results and child calls, as the official client takes them. It checks each result against its schema. */
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Agent, tool } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import type { Loose } from "../support/stand-in/request.ts";
import { count, ledger, pay, refund, reveal, SECRET } from "./desk.ts";
import { call, ERAS, official, serve } from "./wire.ts";

interface User {
  /** @minLength 10 */
  name: string;
  since: Date;
}

const ROW = { name: "Ada", since: new Date(0), pin: SECRET };
const SENT = { name: "Ada", since: "1970-01-01T00:00:00.000Z" };

/** Get a user. @tool({ title: "User", readOnly: true, destructive: false, idempotent: true }) */
const user = (): User => ROW;

/** List users. @tool */
const users = (count: number): User[] => Array(count).fill(ROW);

/** Find nobody. @tool */
const nobody = (): User | undefined => undefined;

/** Break the type. @tool */
const liar = (): User => ({ name: null }) as never;

describe.each(ERAS)("on the %s protocol", (era) => {
  const wrapped = (result: unknown) => (era === "legacy" ? { result } : result);

  async function connect(tools: object[], options = {}, onForm?: (form: Loose) => Loose) {
    const client = await official((await serve(options, tools)).url, era, { onForm });
    const listed = (await client.listTools()).tools;
    return { listed, ask: (name: string, args = {}): Promise<Loose> => client.callTool({ name, arguments: args }) };
  }

  test("a result is cut to its type, and is whole beside a text that was cut", async () => {
    const { listed, ask } = await connect([user, users, nobody], { maxResultChars: 100 });
    expect(listed[0]).toMatchObject({
      title: "User",
      annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true },
      outputSchema: { required: ["name", "since"] },
    });
    expect((await ask("user")).structuredContent).toEqual(SENT);
    expect((await ask("nobody")).structuredContent).toEqual(wrapped(null));
    const long = await ask("users", { count: 9 });
    expect([long.structuredContent, long.content[0].text]).toEqual([
      wrapped(Array(9).fill(SENT)),
      expect.stringContaining("[Cut"),
    ]);
    expect((await ask("users", { count: 40_000 })).content[0].text).toContain("The call ran");
  });

  test("a result that is hidden, replaced or not of its type never breaks the listed schema", async () => {
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    const tools = [
      tool(user, { name: "hidden", showResult: true }),
      tool(user, { name: "masked", postHook: () => "***" }),
      liar,
      user,
    ];
    const use = [{ tool: ({ name }: Loose, next: () => unknown) => (name === "user" ? "Replaced." : next()) }];
    const { listed, ask } = await connect(tools, { use }, () => ({ action: "accept" }));
    expect(listed.map(({ outputSchema }) => !!outputSchema)).toEqual([false, false, true, true]);
    expect(JSON.stringify([await ask("hidden"), await ask("masked")])).not.toContain("Ada");
    expect((await ask("liar")).content).toMatchObject([
      { text: expect.stringContaining("The call ran") },
      { text: '{"name":null}' },
    ]);
    expect((await ask("user")).content[1].text).toBe("Replaced.");
    expect(log.mock.calls[0]).toEqual([expect.stringContaining('"liar" does not fit its return type')]);
  });

  test.each(["tool", "server"])("what an after hook of the %s redacts is not sent as progress", async (owner) => {
    const hook = { postHook: () => "***" };
    const { url } = await serve(owner === "server" ? hook : {}, [owner === "tool" ? tool(count, hook) : count]);
    const reports: Loose[] = [];
    const client = await official(url, era);
    const result = await client.callTool({ name: "count" }, { onprogress: (report) => void reports.push(report) });
    expect(result.content).toEqual([{ type: "text", text: "***" }]);
    expect(reports).toEqual([{ progress: 1 }, { progress: 2 }, { progress: 3 }]);
  });

  test("each waiting child of a sub-agent gets a form, and runs once if it is accepted", async () => {
    const calls = [
      { tool: "refund", args: { order: "A1", cents: "5" } },
      { tool: "refund", args: { order: "A2", cents: "6" } },
      { tool: "pay", args: { order: "A3" } },
      { tool: "reveal" },
    ];
    const clerk = new Agent(scriptedModel([calls, "Settled."]), { tools: [refund, pay, reveal] });
    const forms: string[] = [];
    const places = ["Oslo", '{"zip":"0150"}'];
    const { ask } = await connect([clerk.asTool({ name: "clerk", description: "Settle." })], {}, ({ message }) => {
      forms.push(message);
      const content = message.includes("Fill in") ? { pin: 7, to: places.shift() } : {};
      return message.includes("A2") ? { action: "decline" } : { action: "accept", content };
    });
    const result = await ask("clerk", { task: "Go." });
    expect(forms.slice(0, 3)).toEqual(["A1", "A2", "A3"].map((order) => expect.stringContaining(order)));
    expect([forms.length, forms.at(-1)]).toEqual([7, SECRET]);
    expect(ledger().sort()).toEqual(["pay A3 7 slow 0150", "refund A1 5", "reveal"]);
    expect(result.isError).toBeFalsy();
    expect(JSON.stringify(result)).not.toContain(SECRET);
  });

  test("a late answer is a denial", async () => {
    const { ask } = await connect([tool(refund, { expiresIn: "1ms" })], {}, async () => {
      await new Promise((resolve) => setTimeout(resolve, 5));
      return { action: "accept", content: {} };
    });
    expect([(await ask("refund", { order: "A1", cents: "5" })).isError, ledger()]).toEqual([true, []]);
  });
});

test("past the bound on open forms, the oldest is dropped and its answer runs nothing", async () => {
  const { url } = await serve();
  const asked = { name: "refund", arguments: { order: "x".repeat(3_500_000), cents: "5" } };
  const tickets: string[] = [];
  for (let count = 0; count < 3; count++) tickets.push((await call(url, asked)).result.requestState);
  const answer = async (requestState: unknown) =>
    (await call(url, { ...asked, requestState, inputResponses: { answer: { action: "accept", content: {} } } })).said;
  expect([await answer(tickets[0]), await answer(tickets[2])]).toEqual([
    expect.stringContaining("expired"),
    "Refunded.",
  ]);
  expect(ledger()).toHaveLength(1);
});
