/** A user's own workflows, beside ours. */
import { executeChild, workflowInfo } from "@temporalio/workflow";
import { agentWorkflow } from "toolwright/temporal/workflow";

export * from "toolwright/temporal/workflow";

export async function parent(request) {
  const workflowId = `${workflowInfo().workflowId}/child`;
  return { answer: await executeChild(agentWorkflow, { workflowId, args: [request] }) };
}

export const inline = (request) => agentWorkflow(request);
