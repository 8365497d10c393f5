import type { Int } from "toolwright";

/** A postal address. */
interface Address {
  street: string;
  /** Four digits. @pattern ^\d{4}$ */
  zip: string;
}

/** One line of an order. */
interface Line {
  sku: string;
  /** @minimum 1 */
  count: Int;
}

type Status = "open" | "paid";

interface Order {
  id: string;
  status: Status;
  /** When it was placed. */
  placed: Date;
  address: Address;
  lines: Line[];
}

interface Category {
  name: string;
  children: Category[];
}

/**
 * Find an order.
 * @param id Its id.
 * @tool({ readOnly: true })
 */
export function getOrder(id: string): Order | undefined {
  const address = { street: "Quay Road", zip: "0150", doorCode: "SECRET" };
  const row = { id, status: "paid" as const, placed: new Date(0), address, lines: [], card: "SECRET" };
  return id === "none" ? undefined : row;
}

/**
 * Place an order.
 * @param address Where it goes.
 * @param lines What is ordered. @minItems 1
 * @param status How it starts.
 * @tool
 */
export function placeOrder(address: Address, lines: Line[], status: Status = "open"): Order {
  return { id: "A-1", status, placed: new Date(0), address, lines };
}

/**
 * Replace the categories.
 * @param root The top one.
 * @tool
 */
export function setCategories(root: Category): Category[] {
  return root.children;
}

/**
 * Sign in.
 * @param user The name.
 * @param password The password.
 * @tool({ userInputFields: ["password"] })
 */
export function signIn(user: string, password: string): void {
  if (user === password) throw new Error("A weak password.");
}

/**
 * Show the customer their card.
 * @tool({ showResult: true })
 */
export function showCard(): { cardNumber: string } {
  return { cardNumber: "4242" };
}

/**
 * Describe values that JSON does not have.
 * @param at A time.
 * @param big A large number.
 * @param tags Some tags.
 * @tool
 */
export function revive(at: Date, big: bigint, tags: Set<string>): string {
  return `${at.getUTCFullYear()} ${big + 1n} ${tags.size}`;
}
