/** `toolwright/temporal`: the activities for a worker, and the client's side of a durable run. */
export { type AgentActivitiesOptions, agentActivities } from "./agent-activities.ts";
export { type AgentRun, agentRun, type StartAgentOptions, startAgent } from "./agent-run.ts";
export type { RunStatus } from "./protocol.ts";
