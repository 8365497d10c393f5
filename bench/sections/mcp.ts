import assert from "node:assert/strict";
import { overHttp, overStdio, type Peer } from "../measuring/mcp-client.ts";
import { against } from "../measuring/report.ts";
import { byName, mapValues, medians } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { ORDER, orderTools } from "../projects/order-tools.ts";
import { compileProgram } from "../projects/project.ts";

const CONTENDERS = ["toolwright", "MCP SDK"] as const;
const SAMPLE_MS = 400;
const WARM_UP_SAMPLES = 4;

type Servers = Record<(typeof CONTENDERS)[number], string>;

const serversWith = (count: number): Servers =>
  byName(CONTENDERS, (contender) => compileProgram(contender, "mcp", orderTools(contender, count)));

/** The whole wait that a client has, Node's own start included. */
async function startRow(servers: Servers, count: number, atMost: number, rounds: number): Promise<Row> {
  const sampler = (program: string) => async (): Promise<number> => {
    const start = performance.now();
    const server = await overStdio(program);
    const { tools } = await server.ask("tools/list");
    const elapsed = performance.now() - start;
    await server.close();
    assert.equal(tools?.length, count);
    return elapsed;
  };
  const values = await medians(mapValues(servers, sampler), rounds);
  const measure = `Start to tools/list, ${count === 1 ? "1 tool" : `${count.toLocaleString("en-US")} tools`}, ms`;
  return { measure, values, comparison: against(values, ["MCP SDK"], atMost) };
}

async function secondsACall(server: Peer, inFlight: number): Promise<number> {
  const start = performance.now();
  let calls = 0;
  const caller = async (): Promise<void> => {
    for (; performance.now() - start < SAMPLE_MS; calls++) {
      const { content, structuredContent } = await server.ask("tools/call", { name: "placeOrder0", arguments: ORDER });
      assert.equal(content?.[0]?.text, '{"placedFor":"Ada"}');
      assert.deepEqual(structuredContent, { placedFor: "Ada" });
    }
  };
  await Promise.all(Array.from({ length: inFlight }, caller));
  return (performance.now() - start) / 1000 / calls;
}

async function callsRow(servers: Servers, transport: "stdio" | "HTTP", inFlight: number, rounds: number): Promise<Row> {
  const connect = transport === "stdio" ? overStdio : overHttp;
  const running = { toolwright: await connect(servers.toolwright), "MCP SDK": await connect(servers["MCP SDK"]) };
  try {
    const jobs = mapValues(running, (server) => () => secondsACall(server, inFlight));
    await medians(jobs, WARM_UP_SAMPLES);
    const seconds = await medians(jobs, rounds);
    return {
      measure: `Calls a second over ${transport}, ${inFlight} at a time (the ratio is of time a call)`,
      values: mapValues(seconds, (each) => 1 / each),
      comparison: against(seconds, ["MCP SDK"], transport === "HTTP" ? 0.5 : 1),
    };
  } finally {
    for (const server of Object.values(running)) await server.close();
  }
}

export default {
  title: "An MCP server, beside the official SDK with zod",
  async measure({ quick }) {
    const rounds = quick ? 7 : 21;
    const one = serversWith(1);
    return [
      await startRow(one, 1, 1, rounds * 2),
      await startRow(serversWith(1000), 1000, 0.4, rounds),
      await callsRow(one, "stdio", 1, rounds),
      await callsRow(one, "stdio", 16, rounds),
      await callsRow(one, "HTTP", 16, rounds),
    ];
  },
} satisfies Section;
