/** A local server that answers the few requests of this example as Stripe and GitHub would, and prints each one. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const ANSWERS: Record<string, object> = {
  "GET /v1/charges/ch_123": { id: "ch_123", object: "charge", amount: 1800, currency: "usd", refunded: false },
  "POST /v1/refunds": { id: "re_456", object: "refund", amount: 1800, charge: "ch_123", status: "succeeded" },
  "POST /repos/acme/shop/issues": { number: 7, html_url: "https://example.com/acme/shop/issues/7" },
};

export async function startStandIns(): Promise<{ port: number; close(): void }> {
  const server = createServer(async (request, response) => {
    const route = `${request.method} ${request.url}`;
    console.log(`  [server] ${route} ${decodeURIComponent(await text(request))}`.trimEnd());
    const answer = ANSWERS[route];
    response.writeHead(answer ? 200 : 404, { "content-type": "application/json", connection: "close" });
    response.end(JSON.stringify(answer ?? { message: "Not found", error: { message: "Not found" } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: (server.address() as AddressInfo).port, close: () => server.close() };
}
