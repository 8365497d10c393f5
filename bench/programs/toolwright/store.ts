/** Twenty tools of a web store, with the records that such an API gives back. Only their specs are used. */
import type { Int } from "toolwright";

interface Address {
  /** Street and number. */
  street: string;
  /** Town or city. */
  city: string;
  /** Postal code. */
  zip: string;
  /** Two-letter country code. */
  country: string;
}

interface Line {
  /** The product's stock code. */
  sku: string;
  /** How many. @minimum 1 */
  quantity: Int;
}

interface Paging {
  /** The most results to return. @maximum 100 */
  limit?: Int;
  /** Where the last page ended. */
  cursor?: string;
}

type OrderStatus = "open" | "paid" | "shipped" | "cancelled";
type Priority = "low" | "normal" | "urgent";

interface Customer {
  id: string;
  name: string;
  email: string;
  address: Address;
}

interface Order {
  id: string;
  customerId: string;
  status: OrderStatus;
  lines: Line[];
  /** With tax and shipping. */
  totalCents: Int;
  shipTo: Address;
  placedAt: Date;
}

interface Product {
  sku: string;
  title: string;
  priceCents: Int;
  /** How many are in the warehouse. */
  stock: Int;
}

interface Ticket {
  id: string;
  customerId: string;
  subject: string;
  priority: Priority;
  isOpen: boolean;
}

interface Page<Item> {
  items: Item[];
  cursor?: string;
}

declare function backend<Result>(...args: unknown[]): Result;

class Store {
  /**
   * Find a customer by e-mail address.
   * @param email The address that they signed up with. @format email
   */
  findCustomer(email: string): Customer | null {
    return backend(email);
  }

  /**
   * List customers, newest first.
   * @param country Only those in this country.
   * @param paging Which page.
   */
  listCustomers(country?: string, paging?: Paging): Page<Customer> {
    return backend(country, paging);
  }

  /**
   * Create a customer.
   * @param name Their full name.
   * @param email Their e-mail address. @format email
   * @param address Where they live.
   */
  createCustomer(name: string, email: string, address: Address): Customer {
    return backend(name, email, address);
  }

  /**
   * Change a customer's details.
   * @param customerId The customer's id.
   * @param name Their new name.
   * @param address Their new address.
   */
  updateCustomer(customerId: string, name?: string, address?: Address): Customer {
    return backend(customerId, name, address);
  }

  /**
   * Look up an order.
   * @param orderId The order's id.
   */
  getOrder(orderId: string): Order {
    return backend(orderId);
  }

  /**
   * List a customer's orders, newest first.
   * @param customerId The customer's id.
   * @param status Only orders in this state.
   * @param paging Which page.
   */
  listOrders(customerId: string, status?: OrderStatus, paging?: Paging): Page<Order> {
    return backend(customerId, status, paging);
  }

  /**
   * Place an order.
   * @param customerId Who orders.
   * @param lines What they order.
   * @param shipTo Where it goes, if not to their home.
   */
  placeOrder(customerId: string, lines: Line[], shipTo?: Address): Order {
    return backend(customerId, lines, shipTo);
  }

  /**
   * Change where an order goes, before it ships.
   * @param orderId The order's id.
   * @param shipTo The new address.
   */
  redirectOrder(orderId: string, shipTo: Address): Order {
    return backend(orderId, shipTo);
  }

  /**
   * Cancel an order that has not shipped.
   * @param orderId The order's id.
   * @param reason What to tell the customer.
   */
  cancelOrder(orderId: string, reason: string): Order {
    return backend(orderId, reason);
  }

  /**
   * Refund part or all of an order.
   * @param orderId The order's id.
   * @param cents The amount to refund. @minimum 1
   * @param reason Why it is refunded.
   */
  refund(orderId: string, cents: Int, reason: "damaged" | "late" | "other"): { refundId: string } {
    return backend(orderId, cents, reason);
  }

  /**
   * Work out what shipping would cost.
   * @param lines What would be sent.
   * @param shipTo Where it would go.
   */
  quoteShipping(lines: Line[], shipTo: Address): { cents: Int; days: Int } {
    return backend(lines, shipTo);
  }

  /**
   * Follow an order's parcel.
   * @param orderId The order's id.
   */
  trackParcel(orderId: string): { at: Date; place: string }[] {
    return backend(orderId);
  }

  /**
   * Look up a product.
   * @param sku Its stock code.
   */
  getProduct(sku: string): Product {
    return backend(sku);
  }

  /**
   * Search the catalogue.
   * @param query Words in the title.
   * @param inStock Only what can ship today.
   * @param paging Which page.
   */
  searchProducts(query: string, inStock?: boolean, paging?: Paging): Page<Product> {
    return backend(query, inStock, paging);
  }

  /**
   * Change a product's price.
   * @param sku Its stock code.
   * @param priceCents The new price. @minimum 0
   */
  setPrice(sku: string, priceCents: Int): Product {
    return backend(sku, priceCents);
  }

  /**
   * Add delivered goods to the stock.
   * @param lines What has arrived.
   */
  restock(lines: Line[]): Product[] {
    return backend(lines);
  }

  /**
   * Open a support ticket.
   * @param customerId Whom it is for.
   * @param subject What it is about, in one line.
   * @param priority How soon it needs an answer.
   */
  openTicket(customerId: string, subject: string, priority: Priority): Ticket {
    return backend(customerId, subject, priority);
  }

  /**
   * List open tickets, oldest first.
   * @param priority Only tickets of this priority.
   * @param paging Which page.
   */
  listTickets(priority?: Priority, paging?: Paging): Page<Ticket> {
    return backend(priority, paging);
  }

  /**
   * Answer a ticket.
   * @param ticketId The ticket's id.
   * @param text The answer, which the customer reads.
   * @param close Whether this settles the matter.
   */
  answerTicket(ticketId: string, text: string, close?: boolean): Ticket {
    return backend(ticketId, text, close);
  }

  /**
   * Send a customer an e-mail.
   * @param customerId Whom it goes to.
   * @param subject Its subject line.
   * @param body Its text.
   */
  sendEmail(customerId: string, subject: string, body: string): void {
    backend(customerId, subject, body);
  }
}

export const store = new Store();
