/** `npm start`: runs the support desk on the real model, or on the tests' stand-in when there is no API key. */
import { type Script, startStandIn, textOf, toolCall, toolResults } from "../test/support/stand-in/index.ts";

const script: Script = [
  ["I will look up your orders.", toolCall("findOrders", { email: "ada@example.com" })],
  [
    toolCall("refund", { orderId: "A-1001", cents: 1800, reason: "damaged" }),
    toolCall("changeAddress", {
      orderId: "A-1002",
      address: { street: "7 Harbour Lane", city: "Bergen", zip: "5003" },
    }),
  ],
  (request) => ["I am sorry about the mug.", ...toolResults(request).map((result) => textOf(result.content))].join(" "),
];

const standIn = process.env.ANTHROPIC_API_KEY ? undefined : await startStandIn(script);
if (standIn) {
  Object.assign(process.env, standIn.env);
  console.log("ANTHROPIC_API_KEY is not set, so the model's replies are scripted. The tools really run.\n");
}
try {
  await import(new URL("support-desk/main.js", import.meta.url).href);
} finally {
  await standIn?.close();
}
