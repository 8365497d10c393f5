import { type Int, ToolError } from "toolwright";
import { type Address, type Order, orders } from "./orders.js";

function orderById(id: string): Order {
  const order = orders.find((each) => each.id === id);
  if (!order) throw new ToolError(`There is no order ${id}.`);
  return order;
}

/**
 * Find a customer's orders.
 *
 * @param email The address that the customer ordered with.
 * @tool
 */
export function findOrders(email: string): Order[] {
  return orders.filter((order) => order.email === email.toLowerCase());
}

/** @minimum 1 */
type Cents = Int;

/**
 * Refund part or all of an order.
 *
 * Args:
 *   orderId: The order's id, such as "A-1001".
 *   cents: The amount to pay back.
 *   reason: Why the customer gets it.
 * @tool
 */
export function refund(orderId: string, cents: Cents, reason: "damaged" | "late" | "unwanted"): string {
  const order = orderById(orderId);
  const left = order.items.reduce((sum, item) => sum + item.cents, 0) - order.refundedCents;
  if (cents > left) throw new ToolError(`Only ${left} cents of ${orderId} are left to refund.`);
  order.refundedCents += cents;
  return `Refunded $${(cents / 100).toFixed(2)} of ${orderId} (${reason}).`;
}

/**
 * Change where an order is sent, if it has not left yet.
 *
 * :param orderId: The order's id.
 * :param address: The new address.
 * @tool
 */
export function changeAddress(orderId: string, address: Address): string {
  const order = orderById(orderId);
  if (order.status !== "open") throw new ToolError(`${orderId} is already ${order.status}.`);
  order.address = address;
  return `${orderId} now goes to ${address.street}, ${address.city}.`;
}
