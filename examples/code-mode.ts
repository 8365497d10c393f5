// The model writes one program that reads every order, in place of a call and a turn for each. A refund still asks you.
import { Agent, type Int, ToolError } from "toolwright";
import { codeMode } from "toolwright/code";

interface Order {
  id: string;
  cents: Int;
  /** How many days after the promised date it arrived. */
  daysLate: Int;
  isRefunded: boolean;
}

const orders: Order[] = Array.from({ length: 40 }, (_, index) => ({
  id: `A-${1001 + index}`,
  cents: 1200 + index * 150,
  daysLate: index % 16 === 9 ? 12 : index % 3,
  isRefunded: false,
}));

class Shop {
  /** List the ids of this month's orders. */
  listOrders(): string[] {
    return orders.map(({ id }) => id);
  }

  /**
   * Look up an order.
   * @param id The order's id.
   */
  getOrder(id: string): Order {
    const order = orders.find((each) => each.id === id);
    if (!order) throw new ToolError(`There is no order ${id}.`);
    return order;
  }
}

/**
 * Refund an order in full.
 * @param id The order's id.
 * @tool({ requiresConfirmation: true })
 */
function refund(id: string): Order {
  return Object.assign(new Shop().getOrder(id), { isRefunded: true });
}

const agent = new Agent("anthropic/claude-sonnet-5-6", { tools: [codeMode([new Shop(), refund])] });
await agent.printDo("Refund every order that came more than a week late, and tell me the total.");
