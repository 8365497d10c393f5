/** The shop's own data. One JSON file stands in for your database. */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Order {
  id: string;
  item: string;
  cents: number;
  refundedCents: number;
  status: "open" | "delivered";
  address: string;
}

interface Shop {
  orders: (Order & { email: string })[];
  /** The chats in which staff have been asked for something. */
  inbox: { user: string; id: string }[];
}

export const DATA_DIR = process.env.DATA_DIR ?? ".cache/data";
const FILE = join(DATA_DIR, "shop.json");

const ADAS = { email: "ada@example.com", refundedCents: 0, address: "1 Quay Road, Oslo" };
const NEW_SHOP: Shop = {
  orders: [
    { ...ADAS, id: "A-1001", item: "Teapot", cents: 4200, status: "delivered" },
    { ...ADAS, id: "A-1002", item: "Green tea", cents: 900, status: "open" },
  ],
  inbox: [],
};

export const shop: Shop = existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : NEW_SHOP;

export function saveShop(): void {
  mkdirSync(DATA_DIR, { recursive: true, mode: 0o700 });
  writeFileSync(`${FILE}.draft`, JSON.stringify(shop));
  renameSync(`${FILE}.draft`, FILE);
}
