import { Agent, type Int, type ToolContext, ToolError, ToolKit, tool } from "toolwright";
import { type Order, orders } from "../support-desk/orders.js";
import { recordRefund, refundedCents } from "./store.js";

/** Who is chatting. It comes from the server, so the model cannot choose it. */
interface Customer {
  email: string;
}

const CENTS_WITHOUT_APPROVAL = 2000;

/** @minimum 1 */
type Cents = Int;

function orderOf({ email }: Customer, id: string): Order {
  const order = orders.find((each) => each.id === id && each.email === email);
  if (!order) throw new ToolError(`This customer has no order ${id}.`);
  return order;
}

class Desk extends ToolKit {
  /** List the customer's orders. */
  @tool
  listOrders({ deps }: ToolContext<Customer>): Promise<Order[]> {
    const theirs = orders.filter((order) => order.email === deps.email);
    return Promise.all(theirs.map(async (order) => ({ ...order, refundedCents: await refundedCents(order.id) })));
  }

  /**
   * Refund part or all of an order.
   * @param orderId The order's id, such as "A-1001".
   * @param cents The amount to pay back.
   */
  @tool({
    // Refunds run one at a time and count together, so many small ones cannot stand in for a large one.
    sequential: true,
    requiresConfirmation: async ({ orderId, cents }, { deps }) =>
      (await refundedCents(orderOf(deps, orderId).id)) + cents > CENTS_WITHOUT_APPROVAL,
  })
  async refund(orderId: string, cents: Cents, { deps, runId, callId }: ToolContext<Customer>): Promise<string> {
    const paid = orderOf(deps, orderId).items.reduce((sum, item) => sum + item.cents, 0);
    const left = paid - (await refundedCents(orderId));
    if (cents > left) throw new ToolError(`Only ${left} cents of ${orderId} are left to refund.`);
    await recordRefund(orderId, `${runId}-${callId}`, cents);
    return `Refunded ${cents} cents of ${orderId}.`;
  }
}

export const agent = new Agent<Customer>("anthropic/claude-sonnet-5-6", {
  system: "You are the support desk of a tea shop.",
  tools: [new Desk()],
});
