/** The chat, the staff's routes and the page. */
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { ToolwrightError } from "toolwright";
import { chatHandler } from "toolwright/chat";
import { agent } from "./desk.js";
import { DATA_DIR, saveShop, shop } from "./shop.js";

const staffToken = process.env.STAFF_TOKEN ?? crypto.randomUUID();

const chat = chatHandler(agent, {
  // Everyone is Ada here. A real shop reads its session cookie, and gives `false` if there is none.
  auth: () => ({ user: "ada@example.com", deps: { email: "ada@example.com" } }),
  store: `${DATA_DIR}/chats`,
  mayAnswer: ({ call }) => call.tool !== "refund",
  onPause({ user, id, pending }) {
    const isListed = shop.inbox.some((each) => each.user === user && each.id === id);
    if (isListed || pending.every((call) => call.mayAnswer)) return;
    shop.inbox.push({ user, id });
    saveShop();
  },
});

const app = new Hono();
app.all("/api/chat/*", (context) => chat(context.req.raw));
app.use("/api/staff", bearerAuth({ token: staffToken }));

app.get("/api/staff", async (context) => {
  const lists = shop.inbox.map(async ({ user, id }) => {
    const { pending } = await chat.read(user, id);
    return pending.filter((call) => !call.mayAnswer).map((call) => ({ user, id, call }));
  });
  return context.json((await Promise.all(lists)).flat());
});

app.post("/api/staff", async (context) => {
  const { user, id, callId, approved } = await context.req.json();
  const answer = approved === true ? { approve: true as const } : { deny: "Our staff declined this refund." };
  try {
    await chat.answer(user, id, { [callId]: answer }, { deps: { email: user } });
    return context.body(null, 204);
  } catch (error) {
    if (error instanceof ToolwrightError && error.code === "not-pending") return context.text(error.message, 409);
    throw error;
  }
});

app.get("/staff", serveStatic({ path: "dist/public/index.html" }));
app.use(serveStatic({ root: "dist/public" }));

serve({ fetch: app.fetch, hostname: "127.0.0.1", port: Number(process.env.PORT ?? 3000) }, ({ port }) => {
  console.log(`Customer: http://127.0.0.1:${port}/\nStaff:    http://127.0.0.1:${port}/staff#${staffToken}`);
});
