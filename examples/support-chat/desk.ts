/** The Agent and its tools. */
import { Agent, type Int, type ToolContext, ToolError, ToolKit, tool } from "toolwright";
import { scriptedReplies } from "./script.js";
import { type Order, saveShop, shop } from "./shop.js";

/** Who is chatting. It comes from the server, so neither the page nor the model can choose it. */
interface Customer {
  email: string;
}

/** @minimum 1 */
type Cents = Int;

function orderOf({ email }: Customer, id: string): Order {
  const order = shop.orders.find((each) => each.id === id && each.email === email);
  if (!order) throw new ToolError(`This customer has no order ${id}.`);
  return order;
}

class Desk extends ToolKit {
  /** List the customer's orders. */
  @tool
  listOrders({ deps }: ToolContext<Customer>): Order[] {
    return shop.orders.filter((order) => order.email === deps.email);
  }

  /**
   * Change where an order is sent, if it has not left yet. The customer confirms it.
   * @param orderId The order's id, such as "A-1001".
   * @param address The street, number and town.
   */
  @tool({ requiresConfirmation: true })
  changeAddress(orderId: string, address: string, { deps }: ToolContext<Customer>): string {
    const order = orderOf(deps, orderId);
    if (order.status !== "open") throw new ToolError(`${orderId} is already ${order.status}.`);
    order.address = address;
    saveShop();
    return `${orderId} now goes to ${address}.`;
  }

  /**
   * Refund part or all of an order. Staff approve it.
   * @param orderId The order's id, such as "A-1001".
   * @param cents The amount to pay back.
   * @param reason Why the customer should get it.
   */
  @tool({ requiresConfirmation: true })
  refund(orderId: string, cents: Cents, reason: string, { deps }: ToolContext<Customer>): string {
    const order = orderOf(deps, orderId);
    const left = order.cents - order.refundedCents;
    if (cents > left) throw new ToolError(`Only ${left} cents of ${orderId} are left to refund.`);
    order.refundedCents += cents;
    saveShop();
    return `Refunded $${(cents / 100).toFixed(2)} of ${orderId} (${reason}).`;
  }
}

export const agent = new Agent<Customer>(
  process.env.ANTHROPIC_API_KEY ? "anthropic/claude-sonnet-5-6" : scriptedReplies,
  {
    system: "You are the support desk of a tea shop. Answer briefly, in plain text.",
    tools: [new Desk()],
  },
);
