export interface Address {
  /** Street and number. */
  street: string;
  /** Town or city. */
  city: string;
  /** Postal code. */
  zip: string;
}

export interface Order {
  id: string;
  email: string;
  status: "open" | "delivered";
  items: { name: string; cents: number }[];
  refundedCents: number;
  address: Address;
}

export const orders: Order[] = [
  {
    id: "A-1001",
    email: "ada@example.com",
    status: "delivered",
    items: [
      { name: "Teapot", cents: 4200 },
      { name: "Mug", cents: 1800 },
    ],
    refundedCents: 0,
    address: { street: "1 Quay Road", city: "Oslo", zip: "0150" },
  },
  {
    id: "A-1002",
    email: "ada@example.com",
    status: "open",
    items: [{ name: "Green tea", cents: 900 }],
    refundedCents: 0,
    address: { street: "1 Quay Road", city: "Oslo", zip: "0150" },
  },
];
