import { Agent, toolsOf } from "toolwright";
import { orders } from "./orders.js";
import { changeAddress, findOrders, refund } from "./tools.js";

const tools = [findOrders, refund, changeAddress];

function showOrders(heading: string): void {
  console.log(`\n${heading}`);
  console.table(orders.map(({ id, status, refundedCents, address }) => ({ id, status, refundedCents, ...address })));
}

console.log("The build made these schemas from examples/support-desk/tools.ts:");
for (const { name, description, inputSchema } of toolsOf(tools)) {
  console.log(`\n${name}: ${description}`);
  console.dir(inputSchema, { depth: null, breakLength: 110 });
}

showOrders("The orders before:");

const agent = new Agent("anthropic/claude-sonnet-5-6", { system: "You are the support desk of a tea shop.", tools });
await agent.printDo(
  "I am ada@example.com. My mug came broken, so please refund it. " +
    "And send my open order to 7 Harbour Lane, 5003 Bergen.",
);

showOrders("The orders after:");
