/** The same tools in each library's own idiom. Each has its own five-field shape, with every field described. */

const TOOLS_A_FILE = 50;

const orderType = (id: number): string => `interface Order${id} {
  /** Who places order ${id}. */
  customer${id}: string;
  /** How soon it ships. */
  priority: "low" | "normal" | "rush${id}";
  /** What is ordered. */
  items: {
    /** The stock code. */
    sku: string;
    /** How many. */
    quantity: number;
  }[];
  /** Where it goes. */
  address: {
    /** Street and number. */
    street: string;
    /** Town or city. */
    city: string;
    /** Postal code. */
    zip: string;
  };
  /** A note for the courier. */
  note?: string;
}`;

const orderSchema = (id: number): string => `z.object({
    customer${id}: z.string().describe("Who places order ${id}."),
    priority: z.enum(["low", "normal", "rush${id}"]).describe("How soon it ships."),
    items: z
      .array(z.object({ sku: z.string().describe("The stock code."), quantity: z.number().describe("How many.") }))
      .describe("What is ordered."),
    address: z
      .object({
        street: z.string().describe("Street and number."),
        city: z.string().describe("Town or city."),
        zip: z.string().describe("Postal code."),
      })
      .describe("Where it goes."),
    note: z.string().optional().describe("A note for the courier."),
  })`;

const description = (id: number): string => `Place an order of kind ${id}.`;
const result = (id: number): string => `({ placedFor: order.customer${id} })`;
const RESULT_TYPE = "{ placedFor: string }";

/** Arguments that tool 0 accepts. */
export const ORDER = {
  customer0: "Ada",
  priority: "normal",
  items: [
    { sku: "TEA-1", quantity: 2 },
    { sku: "MUG-7", quantity: 1 },
  ],
  address: { street: "1 Quay Road", city: "Oslo", zip: "0150" },
  note: "Ring twice.",
};

/** How one library writes a file that exports `tools`, and how it joins such files. */
interface Idiom {
  file(ids: number[]): string;
  joined: "[]" | "{}";
}

const each = (ids: number[], write: (id: number) => string): string => ids.map(write).join("\n");
const names = (ids: number[]): string => ids.map((id) => `placeOrder${id}`).join(", ");

/** The list has a declared type: the compiler would otherwise compare each of its functions with every other. */
const functions = (head: string, tag: string): Idiom => ({
  joined: "[]",
  file: (ids) => `${head}\n${each(
    ids,
    (id) => `${orderType(id)}
/**
 * ${description(id)}${tag}
 */
export function placeOrder${id}(order: Order${id}): ${RESULT_TYPE} {
  return ${result(id)};
}`,
  )}
export const tools: ToolSource[] = [${names(ids)}];`,
});

const IDIOMS = {
  toolwright: functions('import type { ToolSource } from "toolwright";', "\n * @tool"),
  floor: functions("type ToolSource = object;", ""),
  "AI SDK": {
    joined: "{}",
    file: (ids) => `import { tool } from "ai";
import * as z from "zod";
${each(
  ids,
  (id) => `const placeOrder${id} = tool({
  description: "${description(id)}",
  inputSchema: ${orderSchema(id)},
  execute: async (order) => ${result(id)},
});`,
)}
export const tools = { ${names(ids)} };`,
  },
  toolRunner: {
    joined: "[]",
    file: (ids) => `import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import * as z from "zod";
${each(
  ids,
  (id) => `const placeOrder${id} = betaZodTool({
  name: "placeOrder${id}",
  description: "${description(id)}",
  inputSchema: ${orderSchema(id)},
  run: (order) => JSON.stringify${result(id)},
});`,
)}
export const tools = [${names(ids)}];`,
  },
  "MCP SDK": {
    joined: "[]",
    file: (ids) => `import * as z from "zod";
${each(
  ids,
  (id) => `const placeOrder${id} = {
  name: "placeOrder${id}",
  config: { description: "${description(id)}", inputSchema: ${orderSchema(id)}, outputSchema: z.object({ placedFor: z.string() }) },
  run(order) {
    const output = ${result(id)};
    return { content: [{ type: "text", text: JSON.stringify(output) }], structuredContent: output };
  },
};`,
)}
export const tools = [${names(ids)}];`,
  },
  typia: {
    joined: "[]",
    file: (ids) => `import typia from "typia";
${each(ids, orderType)}
class Orders {
${each(
  ids,
  (id) => `  /** ${description(id)} */
  placeOrder${id}(order: Order${id}): ${RESULT_TYPE} {
    return ${result(id)};
  }`,
)}
}
export const tools = [typia.llm.controller<Orders>("orders", new Orders())];`,
  },
} satisfies Record<string, Idiom>;

/** "floor" is the same functions with no library. */
export type Contender = keyof typeof IDIOMS;

export const PEERS = ["AI SDK", "toolRunner", "typia"] as const satisfies Contender[];

/** Source files by path. src/tools.ts exports all `count` tools. */
export function orderTools(contender: Contender, count: number): Record<string, string> {
  const { file, joined } = IDIOMS[contender];
  const ids = Array.from({ length: count }, (_, id) => id);
  const parts = ids.slice(0, Math.ceil(count / TOOLS_A_FILE));
  const idsOf = (part: number): number[] => ids.slice(part * TOOLS_A_FILE, (part + 1) * TOOLS_A_FILE);
  return {
    ...Object.fromEntries(parts.map((part) => [`src/orders${part}.ts`, file(idsOf(part))])),
    "src/tools.ts": `${each(parts, (part) => `import { tools as part${part} } from "./orders${part}.js";`)}
export const tools = ${joined[0]}${parts.map((part) => `...part${part}`).join(", ")}${joined[1]};`,
  };
}
