/** An ordinary Agent. Nothing here knows of Temporal. */
import { Agent, type ToolContext, ToolError } from "toolwright";

export interface Deps {
  customer: string;
}

const ORDERS = [
  { id: "A-1001", customer: "ada", item: "Mug", cents: 1800 },
  { id: "A-1002", customer: "grace", item: "Teapot", cents: 4200 },
];

/**
 * List the customer's orders.
 * @tool({ readOnly: true })
 */
export function listOrders({ deps }: ToolContext<Deps>) {
  return ORDERS.filter(({ customer }) => customer === deps.customer);
}

/**
 * Refund an order in full.
 * @param orderId The order's id, such as A-1001.
 * @tool({ requiresConfirmation: true, expiresIn: "3d" })
 */
export function refund(orderId: string, { deps }: ToolContext<Deps>): string {
  const order = ORDERS.find(({ id, customer }) => id === orderId && customer === deps.customer);
  if (!order) throw new ToolError("This customer has no such order.");
  return `Refunded ${order.cents} cents of ${order.id}`;
}

export const support = new Agent<Deps>("anthropic/claude-sonnet-5-6", {
  system: "You are a shop's support desk. Be brief.",
  tools: [listOrders, refund],
});
