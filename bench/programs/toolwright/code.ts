/** What a model is sent with code mode and without it. The model is a script: no live one wrote these programs. */
import { Agent, type Tool, toolsOf } from "toolwright";
import { codeMode } from "toolwright/code";
import { type ScriptedTurn, scriptedModel } from "toolwright/testing";
import { store } from "./store.js";
import { tools as orderTools } from "./tools.js";

const onWire = (tools: readonly Pick<Tool, "name" | "description" | "inputSchema">[]): string =>
  JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema })));

/** A model reads a description as text, without JSON's escapes. */
const asRead = (tool: Pick<Tool, "name" | "description" | "inputSchema">): string =>
  onWire([{ name: tool.name, description: "", inputSchema: tool.inputSchema }]) + tool.description;

const offers = (tools: Tool[]) => ({ toolwright: asRead(codeMode(tools)), direct: onWire(tools) });

export const OFFERS = { store: offers(toolsOf([store])), orders: offers(toolsOf(orderTools)) };

interface Invoice {
  id: string;
  customer: string;
  lines: { title: string; cents: number }[];
}

const GOODS = ["Green tea, loose, in a tin", "Stoneware mug with a lid", "Filter papers, pack of forty"];
const invoices: Invoice[] = Array.from({ length: 50 }, (_, index) => ({
  id: `INV-${1000 + index}`,
  customer: `Customer ${index % 5}`,
  lines: Array.from({ length: 40 }, (_, line) => ({ title: GOODS[line % 3] as string, cents: 100 + index * line })),
}));

/** List the ids of this month's invoices. @tool */
const listInvoices = (): string[] => invoices.map(({ id }) => id);

/**
 * Look up an invoice.
 * @param id The invoice's id.
 * @tool
 */
const getInvoice = (id: string): Invoice => invoices.find((each) => each.id === id) as Invoice;

/** Every request of one run as text, and the last result in it. */
async function play(tools: Tool[], turns: ScriptedTurn[]): Promise<{ requests: string[]; result: unknown }> {
  const model = scriptedModel([...turns, "Here are the totals."]);
  const run = await new Agent(model, { tools }).run("What has each customer been billed this month?");
  if (run.toolCalls.some(({ status }) => status !== "done")) throw new Error("A call failed.");
  const requests = model.requests.map(({ system, messages }) => {
    const parts = messages.flatMap(({ content }) => content as readonly { text?: string; input?: unknown }[]);
    const offer = tools[0]?.name === "run_code" ? asRead(tools[0]) : onWire(tools);
    return [offer, system, ...parts.map(({ text, input }) => text ?? JSON.stringify(input))].join("\n");
  });
  return { requests, result: run.toolCalls.at(-1)?.result };
}

const JOIN = `const ids = await tools.listInvoices();
const invoices = await Promise.all(ids.map((id) => tools.getInvoice({ id })));
const totals: Record<string, number> = {};
for (const { customer, lines } of invoices) {
  totals[customer] = (totals[customer] ?? 0) + lines.reduce((sum, line) => sum + line.cents, 0);
}
return totals;`;

const direct = toolsOf([listInvoices, getInvoice]);
const runCode = codeMode(direct);
const program = (code: string) => play([runCode], [{ tool: "run_code", args: { code } }]);
const lookUps = invoices.map(({ id }) => ({ tool: "getInvoice", args: { id } }));

/** The direct calls at their cheapest: all fifty in one turn. */
export const JOINING = {
  toolwright: await program(JOIN),
  direct: await play(direct, [{ tool: "listInvoices" }, lookUps]),
};

export const ONE_CALL = {
  toolwright: await program('return tools.getInvoice({ id: "INV-1000" });'),
  direct: await play(direct, lookUps.slice(0, 1)),
};

export const INVOICES = invoices;

export const runWithCalls = (count: number): Promise<string> =>
  runCode.call({ code: `for (let i = 0; i < ${count}; i++) await tools.getInvoice({ id: "INV-1000" });` });
