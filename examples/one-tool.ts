import { Agent } from "toolwright";

/**
 * Get the current time in a time zone.
 *
 * @param timeZone An IANA name, such as "Europe/Oslo".
 * @tool
 */
function getTime(timeZone: string): string {
  return new Date().toLocaleString("en-GB", { timeZone, dateStyle: "full", timeStyle: "long" });
}

const agent = new Agent("anthropic/claude-sonnet-5-6", { tools: [getTime] });
await agent.printDo("What time is it in Tokyo?");
