/** Another team's server, written by hand on the 2025 protocol. `TOOLS` holds its list, which it gives two a page. */
import { createInterface } from "node:readline";

let tools = JSON.parse(process.env.TOOLS);
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "foreign", version: "1" },
  }),
  "tools/list": ({ cursor = "0" } = {}) => {
    const next = Number(cursor) + 2;
    return { tools: tools.slice(next - 2, next), ...(next < tools.length && { nextCursor: String(next) }) };
  },
  "tools/call": ({ name, arguments: args }) => {
    if (name === "die") process.exit(1);
    if (name === "relist") {
      tools = args.list;
      send({ method: "notifications/tools/list_changed" });
    }
    const said = name === "self" ? { pid: process.pid, env: process.env } : { name, args };
    return args.reply ?? { content: [{ type: "text", text: JSON.stringify(said) }] };
  },
};

console.log("A banner, which is not JSON.");
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined && !process.env.MUTE) send({ id, result: METHODS[method](params) });
}
