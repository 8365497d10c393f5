import typia, { type tags } from "typia";

type Int = number & tags.Type<"int32">;

interface Address {
  /** Street and number. */
  street: string;
  /** Town or city. */
  city: string;
  /** Postal code. */
  zip: string;
}

class Desk {
  /** Find a customer by e-mail address. */
  findCustomer(_: {
    /** The address that they signed up with. */
    email: string;
  }): void {}

  /** List a customer's orders, newest first. */
  listOrders(_: {
    /** The customer's id. */
    customerId: string;
    /** Only orders in this state. */
    status?: "open" | "shipped" | "cancelled";
    /** The most orders to return. */
    limit?: Int;
  }): void {}

  /** Refund part or all of an order. */
  refund(_: {
    /** The order's id. */
    orderId: string;
    /** The amount to refund. */
    cents: Int;
    /** Why it is refunded. */
    reason: "damaged" | "late" | "other";
  }): void {}

  /** Change where an open order is sent. */
  changeAddress(_: {
    /** The order's id. */
    orderId: string;
    /** The new address. */
    address: Address;
  }): void {}

  /** Search the help articles. */
  searchHelp(_: {
    /** What to look for. */
    query: string;
    /** Only articles on these topics. */
    topics?: string[];
  }): void {}

  /** Hand the case to a person. */
  escalate(_: {
    /** What has happened so far. */
    summary: string;
    /** Whether it cannot wait a day. */
    urgent: boolean;
  }): void {}
}

export const tools = [typia.llm.controller<Desk>("desk", new Desk())];
