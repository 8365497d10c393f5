import type { Int } from "toolwright";

interface Address {
  /** Street and number. */
  street: string;
  /** Town or city. */
  city: string;
  /** Postal code. */
  zip: string;
}

/**
 * Find a customer by e-mail address.
 * @param email The address that they signed up with.
 * @tool
 */
const findCustomer = (email: string) => ({ email });

/**
 * List a customer's orders, newest first.
 * @param customerId The customer's id.
 * @param status Only orders in this state.
 * @param limit The most orders to return.
 * @tool
 */
const listOrders = (customerId: string, status?: "open" | "shipped" | "cancelled", limit?: Int) => ({
  customerId,
  status,
  limit,
});

/**
 * Refund part or all of an order.
 * @param orderId The order's id.
 * @param cents The amount to refund.
 * @param reason Why it is refunded.
 * @tool
 */
const refund = (orderId: string, cents: Int, reason: "damaged" | "late" | "other") => ({ orderId, cents, reason });

/**
 * Change where an open order is sent.
 * @param orderId The order's id.
 * @param address The new address.
 * @tool
 */
const changeAddress = (orderId: string, address: Address) => ({ orderId, address });

/**
 * Search the help articles.
 * @param query What to look for.
 * @param topics Only articles on these topics.
 * @tool
 */
const searchHelp = (query: string, topics?: string[]) => ({ query, topics });

/**
 * Hand the case to a person.
 * @param summary What has happened so far.
 * @param urgent Whether it cannot wait a day.
 * @tool
 */
const escalate = (summary: string, urgent: boolean) => ({ summary, urgent });

export const tools = [findCustomer, listOrders, refund, changeAddress, searchHelp, escalate];
