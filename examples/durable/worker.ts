/** `npm run worker`. Start as many as you like, and stop them whenever you like. */
import { createRequire } from "node:module";
import { NativeConnection, Worker } from "@temporalio/worker";
import { agentActivities } from "toolwright/temporal";
import { support } from "./agent.js";

const connection = await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS });
const worker = await Worker.create({
  connection,
  taskQueue: "support",
  workflowsPath: createRequire(import.meta.url).resolve("toolwright/temporal/workflow"),
  activities: agentActivities({ support }, { deps: (customer: string) => ({ customer }) }),
});
await worker.run();
await connection.close();
