/** `npm run desk -- ask TICKET "text"`, and at any later time `approve TICKET` or `deny TICKET`. */
import { Client, Connection } from "@temporalio/client";
import { agentRun, startAgent } from "toolwright/temporal";

const [command = "", ticket, text = "My mug arrived broken. Please refund it."] = process.argv.slice(2);
if (!ticket || !["ask", "approve", "deny"].includes(command)) {
  console.error('Usage: npm run desk -- ask TICKET ["text"] | approve TICKET | deny TICKET');
  process.exit(2);
}

const connection = await Connection.connect({ address: process.env.TEMPORAL_ADDRESS });
const client = new Client({ connection });
const run = agentRun(client, ticket);

if (command === "ask") {
  await startAgent(client, "support", text, { id: ticket, taskQueue: "support", input: "ada" });
} else {
  const [call] = await run.pending();
  if (call) await run.answer({ [call.id]: command === "approve" ? { approve: true } : { deny: "It is not covered." } });
}

const [next] = await run.pending();
console.log(next ? `Waiting for an answer: ${next.tool} ${JSON.stringify(next.args)}` : await run.result());
await connection.close();
