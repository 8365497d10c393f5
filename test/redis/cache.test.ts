/** `cacheStore` on the real `@keyv/redis`, with each call in a process of its own: Keyv 5 on Node 20, and 6 from Node 22 on. */
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { createClient } from "@keyv/redis";
import { expect, onTestFinished, test } from "vitest";
import { CLI, own, Sandbox } from "../routes/sandbox.ts";

const url = process.env.REDIS_URL as string;

const KEYV = Number.parseInt(process.versions.node, 10) >= 22 ? 6 : 5;
const keyvPackage = (name: string) =>
  KEYV === 5 ? own(name) : fileURLToPath(new URL(`keyv-6/node_modules/${name}`, import.meta.url));

const PROGRAM = `
import KeyvRedis from "@keyv/redis";
import Keyv from "keyv";
import { type ToolContext, tool, toolsOf } from "toolwright";

const { url, wrapped, user, item } = JSON.parse(process.argv[2] ?? "");
const adapter = new KeyvRedis<string>(url);

/** Quote a price. */
function quote(item: string, { deps }: ToolContext<{ user: string }>) {
  return { item, user: deps.user, pid: process.pid, cents: 100n, at: new Date(0) };
}

const cacheStore = wrapped ? new Keyv(adapter) : adapter;
const [cached] = toolsOf(tool(quote, { cacheResults: true, cacheStore, cacheTtl: "10m", cacheScope: ({ deps }) => deps.user }));
const { pid, cents, at, ...rest } = (await cached?.call({ item }, { deps: { user } })) as ReturnType<typeof quote>;
console.log(JSON.stringify({ ...rest, ran: pid === process.pid, isExact: cents === 100n && at.getTime() === 0 }));
process.exit();
`;

async function builtProgram() {
  const project = new Sandbox("7");
  for (const name of ["@keyv/redis", "keyv"]) project.link(name, keyvPackage(name));
  project.link("@types/node", own("@types/node"));
  project.write("package.json", { name: "quotes", type: "module" });
  project.write("tsconfig.json", {
    compilerOptions: { module: "nodenext", strict: true, skipLibCheck: true, types: ["node"] },
  });
  project.write("main.ts", PROGRAM);
  await project.succeed([CLI, "build"]);
  const user = crypto.randomUUID();
  const start = (given: object) => project.run(["main.js", JSON.stringify({ url, user, item: "tea", ...given })]);
  async function quote(given: object = {}) {
    const { status, stdout, output } = await start(given);
    expect(status, output).toBe(0);
    return { ...JSON.parse(stdout), output };
  }
  return { project, user, quote };
}

async function entryMadeBy(call: () => Promise<unknown>) {
  const redis = await createClient({ url }).connect();
  onTestFinished(() => redis.destroy());
  const before = await redis.keys("*toolwright-*");
  await call();
  const added = (await redis.keys("*toolwright-*")).filter((each) => !before.includes(each));
  expect(added).toHaveLength(1);
  return { redis, key: added[0] as string };
}

test.each([false, true])("processes share results by scope and arguments, wrapped in Keyv: %s", async (wrapped) => {
  const { user, quote } = await builtProgram();
  expect(await quote({ wrapped })).toMatchObject({ ran: true });
  expect(await quote({ wrapped })).toMatchObject({ ran: false, isExact: true, item: "tea", user });
  expect(await quote({ wrapped, item: "mug" })).toMatchObject({ ran: true, item: "mug" });
  expect(await quote({ wrapped, user: `${user}b` })).toMatchObject({ ran: true, user: `${user}b` });
});

test.each([false, true])(`an entry expires after cacheTtl on Keyv ${KEYV}, wrapped in Keyv: %s`, async (wrapped) => {
  const { quote } = await builtProgram();
  const { redis, key } = await entryMadeBy(() => quote({ wrapped }));
  expect(Math.ceil((await redis.ttl(key)) / 60)).toBe(10);
});

test("a damaged entry is replaced, and changed code does not get it", async () => {
  const { project, quote } = await builtProgram();
  const { redis, key } = await entryMadeBy(quote);
  await redis.set(key, String(await redis.get(key)).replace("tea", "tee"));
  expect(await quote()).toMatchObject({ ran: true, item: "tea" });
  expect(await quote()).toMatchObject({ ran: false, item: "tea" });

  project.replace("main.ts", "return { item,", "return { item: item.toUpperCase(),");
  await project.succeed([CLI, "build"]);
  expect(await quote()).toMatchObject({ ran: true, item: "TEA" });
});

test("a Redis that drops every connection costs the cache and not the call", async () => {
  const { quote } = await builtProgram();
  const broken = createServer((socket) => socket.destroy());
  await once(broken.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void broken.close());
  const down = `redis://user:hunter2@127.0.0.1:${(broken.address() as AddressInfo).port}`;
  for (const wrapped of [false, true]) {
    const { ran, output } = await quote({ url: down, wrapped });
    expect(ran).toBe(true);
    expect(output).not.toContain("hunter2");
  }
});
