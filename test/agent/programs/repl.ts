/** `repl [callbacks]`: a program with a readline of its own, which lends it to `printRun`. */
import * as withCallbacks from "node:readline";
import * as withPromises from "node:readline/promises";
import { Agent, defineTool } from "../../../runtime/index.ts";
import { scriptedModel } from "../../../runtime/testing/index.ts";

const refund = defineTool({
  name: "refund",
  description: "Refunds.",
  requiresConfirmation: true,
  run: () => "Refunded",
});
const agent = new Agent(scriptedModel([1, 2, 3].flatMap((turn) => [{ tool: "refund" }, `Answer ${turn}.`])), {
  tools: [refund],
});

const module = process.argv[2] === "callbacks" ? withCallbacks : withPromises;
const readline = module.createInterface({ input: process.stdin, output: process.stdout, prompt: "you> " });
readline.prompt();
for await (const line of readline) {
  if (line === "bye") break;
  const { status } = await agent.printRun(line, { readline });
  console.log(`The run is ${status}.`);
  readline.prompt();
}
readline.close();
