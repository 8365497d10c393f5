/** One chat server on the Redis at REDIS_URL. It prints its port. Each call adds a line to the list "ledger". */
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import KeyvRedis, { createClient } from "@keyv/redis";
import Keyv from "keyv";
import { Agent, defineTool, type Model } from "toolwright";
import { chatHandler } from "toolwright/chat";
import { z } from "zod";

const redis = await createClient({ url: process.env.REDIS_URL }).connect();

const toolNamed = (name: string) =>
  defineTool({
    name,
    description: "Pays.",
    input: z.object({ key: z.string() }),
    requiresConfirmation: name === "refund",
    async run({ key }, { deps }) {
      await redis.rPush("ledger", `${deps.user} ${name} ${key}`);
      await delay(200);
      return key;
    },
  });

/** For each message it tips, then refunds, and then repeats all that the user has said in this chat. */
const model: Model = {
  async generate({ messages, onDelta }) {
    const said = messages.filter(({ role }) => role === "user").map(({ content }) => content[0].text);
    const [last] = messages.at(-1).content;
    const tool = last.type === "text" ? "tip" : last.tool === "tip" && "refund";
    const text = tool ? "One moment, please." : `You said ${said.join(" ")}`;
    for (const word of text.split(/(?= )/)) onDelta("text", await delay(30, word));
    const call = { type: "tool-call", id: "", tool, input: { key: said.at(-1) } };
    return { content: [{ type: "text", text }, ...(tool ? [call] : [])], stop: tool ? "tool-calls" : "end" };
  },
};

const claims = { claim: async (key: string) => (await redis.set(key, "1", { NX: true })) === "OK" };
const chat = chatHandler(new Agent(model, { tools: ["tip", "refund"].map(toolNamed), claims }), {
  auth: ({ headers }) => ({ user: headers.get("x-user"), deps: { user: headers.get("x-user") } }),
  store: new Keyv(new KeyvRedis(redis)),
});

const server = createServer(async (incoming, outgoing) => {
  const { method, headers, url } = incoming;
  const body = method === "POST" ? incoming : undefined;
  const response = await chat(new Request(`http://localhost${url}`, { method, headers, body, duplex: "half" }));
  outgoing.writeHead(response.status, Object.fromEntries(response.headers));
  // It fails when the client has left.
  await pipeline(response.body ? Readable.fromWeb(response.body) : [], outgoing).catch(() => {});
});
server.keepAliveTimeout = 120_000;
server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, () => console.log(server.address().port));
