/** States and messages in `jsonb`, which reorders keys, and claims as unique rows. */
import { randomUUID } from "node:crypto";
import pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { Agent, anthropic, type Claims, defineTool } from "../../runtime/index.ts";
import { MODEL } from "../agent/support.ts";
import { recorder } from "../providers/support.ts";
import { type Responder, thinking, toolCall } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";

const pool = new pg.Pool({ connectionString: process.env.POSTGRES_URL });
const table = `claims_${randomUUID().slice(0, 8)}`;
beforeAll(() => pool.query(`CREATE TABLE ${table} (key text PRIMARY KEY)`));
afterAll(() => pool.query(`DROP TABLE ${table}`).finally(() => pool.end()));

const claims: Claims = {
  claim: async (key) =>
    (await pool.query(`INSERT INTO ${table} VALUES ($1) ON CONFLICT DO NOTHING`, [key])).rowCount === 1,
};

async function throughJsonb<Value>(value: Value): Promise<Value> {
  const { rows } = await pool.query("SELECT $1::jsonb AS value", [JSON.stringify(value)]);
  expect(JSON.stringify(rows[0].value)).not.toBe(JSON.stringify(value));
  return rows[0].value;
}

async function desk() {
  const paid: unknown[] = [];
  const pay = defineTool({
    name: "pay",
    description: "Pays.",
    input: z.object({ recipient: z.object({ surname: z.string(), id: z.int() }), sum: z.int() }),
    requiresConfirmation: true,
    run: (args) => void paid.push(args),
  });
  const call = toolCall("pay", { recipient: { surname: "Lee", id: 7 }, sum: 5 }, "a");
  const script: Responder = ({ messages }) => [thinking("Hm."), messages.length === 1 ? call : "Ok"];
  const api = await standIn(script);
  const { bodies, fetch } = recorder();
  const agent = () => new Agent(anthropic(MODEL, { ...api.options, fetch }), { tools: [pay], claims });
  return { agent, bodies, paid };
}

const ANSWERS = { a: { approve: true } } as const;

test("a stored state and stored messages make the same requests as before storing, thinking included", async () => {
  const [kept, stored] = [await desk(), await desk()];
  for (const [{ agent }, store] of [
    [kept, async (value) => value],
    [stored, throughJsonb],
  ] as const) {
    const { messages } = await agent().resume(await store((await agent().run("Pay")).state), ANSWERS);
    await agent().do("More", { history: await store(messages) });
  }
  expect(stored.bodies).toEqual(kept.bodies);
  expect([stored.bodies[2]?.match(/"thinking":"Hm."/g)?.length, stored.paid.length]).toEqual([2, 1]);
});

test("twenty resumes of one stored state race on a unique row, and one goes on", async () => {
  const { agent, paid } = await desk();
  const state = await throughJsonb((await agent().run("Pay")).state);
  const endings = await Promise.allSettled(Array.from({ length: 20 }, () => agent().resume(state, ANSWERS)));
  const codes = endings.map((ending) => (ending.status === "fulfilled" ? "done" : ending.reason.code));
  expect([codes.sort(), paid.length]).toEqual([[...Array(19).fill("already-answered"), "done"], 1]);
});
