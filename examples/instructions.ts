// A description says what a tool does. Instructions say how to use it, and go in the system prompt.
import { Agent } from "toolwright";

const POLICIES = {
  returns: "Unopened tea can be returned within 30 days.",
  shipping: "Orders above $40 ship free.",
};

/**
 * Get one of the shop's policies.
 * @param topic What the policy is about.
 * @tool({ instructions: "Look a policy up before you answer, and quote it word for word." })
 */
const getPolicy = (topic: keyof typeof POLICIES): string => POLICIES[topic];

const agent = new Agent("anthropic/claude-sonnet-5-6", { system: "You work for a tea shop.", tools: [getPolicy] });
await agent.printDo("Can I send back tea that I have not opened?");
