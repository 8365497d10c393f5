/** What the manual's servers import. Its model and its tool take their time, so that a client can leave meanwhile. */
import { Agent, defineTool } from "toolwright";
import { z } from "zod";

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const model = {
  async generate({ messages, onDelta, signal }) {
    const [last] = messages.at(-1).content;
    if (last.text === "Pay") {
      return { content: [{ type: "tool-call", id: "", tool: "pay", input: { cents: 5 } }], stop: "tool-calls" };
    }
    onDelta("text", "Wait. ");
    for (let waits = last.text === "Hang" ? 300 : 12; waits > 0 && !signal.aborted; waits--) await sleep(100);
    signal.throwIfAborted();
    onDelta("text", last.text);
    return { content: [{ type: "text", text: `Wait. ${last.text}` }], stop: "end" };
  },
};

export const tools = [
  defineTool({
    name: "pay",
    description: "Pays.",
    input: z.object({ cents: z.number() }),
    requiresConfirmation: true,
    run: ({ cents }) => `Paid ${cents}.`,
  }),
];

export const agent = new Agent(model, { tools });

export const userOf = async (request) => /user=(\w+)/.exec(request.headers.get("cookie"))?.[1];
