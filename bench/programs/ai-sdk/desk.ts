import { tool } from "ai";
import * as z from "zod";

const orderId = z.string().describe("The order's id.");

const address = z.object({
  street: z.string().describe("Street and number."),
  city: z.string().describe("Town or city."),
  zip: z.string().describe("Postal code."),
});

export const tools = {
  findCustomer: tool({
    description: "Find a customer by e-mail address.",
    inputSchema: z.object({ email: z.string().describe("The address that they signed up with.") }),
  }),
  listOrders: tool({
    description: "List a customer's orders, newest first.",
    inputSchema: z.object({
      customerId: z.string().describe("The customer's id."),
      status: z.enum(["open", "shipped", "cancelled"]).optional().describe("Only orders in this state."),
      limit: z.int().optional().describe("The most orders to return."),
    }),
  }),
  refund: tool({
    description: "Refund part or all of an order.",
    inputSchema: z.object({
      orderId,
      cents: z.int().describe("The amount to refund."),
      reason: z.enum(["damaged", "late", "other"]).describe("Why it is refunded."),
    }),
  }),
  changeAddress: tool({
    description: "Change where an open order is sent.",
    inputSchema: z.object({ orderId, address: address.describe("The new address.") }),
  }),
  searchHelp: tool({
    description: "Search the help articles.",
    inputSchema: z.object({
      query: z.string().describe("What to look for."),
      topics: z.array(z.string()).optional().describe("Only articles on these topics."),
    }),
  }),
  escalate: tool({
    description: "Hand the case to a person.",
    inputSchema: z.object({
      summary: z.string().describe("What has happened so far."),
      urgent: z.boolean().describe("Whether it cannot wait a day."),
    }),
  }),
};
