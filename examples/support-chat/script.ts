/** Stands in for the model when there is no API key. It knows three requests, and streams as a model does. */
import { setTimeout } from "node:timers/promises";
import type { Json, Message, Model } from "toolwright";
import type { Order } from "./shop.js";

interface Reply {
  text: string;
  call?: { tool: string; input: Record<string, Json> };
}

const PIECE_MS = Number(process.env.PIECE_MS ?? 45);

function replyTo(messages: readonly Message[]): Reply {
  const asked = messages.findLast(({ role }) => role === "user")?.content.find((part) => part.type === "text");
  const request = asked?.text ?? "";
  const result = messages.at(-1)?.content.find((part) => part.type === "tool-result");
  if (!/order|refund|broken|address|send/i.test(request)) {
    return { text: "There is no API key, so my replies are scripted. Ask about your orders, an address or a refund." };
  }
  if (!result) return { text: "Let me look up your orders.", call: { tool: "listOrders", input: {} } };
  if (result.isError)
    return { text: "That did not go through, so nothing has changed. Can I help with anything else?" };
  if (result.tool !== "listOrders") return { text: `That is done. ${result.text}` };

  if (/refund|broken/i.test(request)) {
    const input = { orderId: "A-1001", cents: 4200, reason: "arrived broken" };
    return {
      text: "I am sorry about your teapot. I will ask our staff for a refund.",
      call: { tool: "refund", input },
    };
  }
  if (/address|send/i.test(request)) {
    const input = { orderId: "A-1002", address: / to (.+?)\.?$/.exec(request)?.[1] ?? "8 Mill Lane, Bergen" };
    return { text: "Your green tea has not left yet, so I can redirect it.", call: { tool: "changeAddress", input } };
  }
  const orders: Order[] = JSON.parse(result.text);
  return { text: orders.map(({ id, item, status }) => `${id}, ${item}, is ${status}.`).join(" ") };
}

async function* inPieces(text: string, signal: AbortSignal | undefined): AsyncGenerator<string> {
  for (const piece of text.match(/.{1,4}/gs) ?? []) yield setTimeout(PIECE_MS, piece, { signal });
}

export const scriptedReplies: Model = {
  async generate({ messages, signal, onDelta, onToolInput }) {
    const { text, call } = replyTo(messages);
    for await (const piece of inPieces(text, signal)) onDelta("text", piece);
    if (!call) return { content: [{ type: "text", text }], stop: "end" };
    const id = `call_${crypto.randomUUID()}`;
    for await (const piece of inPieces(JSON.stringify(call.input), signal)) onToolInput?.(id, call.tool, piece);
    return {
      content: [
        { type: "text", text },
        { type: "tool-call", id, ...call },
      ],
      stop: "tool-calls",
    };
  },
};
