/** Each server of the manual, over real connections. */
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import { root } from "../../support/packed.ts";
import { Page } from "../page.ts";
import { freePort, startServer } from "./processes.ts";

const project = process.env.PROJECT;
const bin = (name: string) => join(import.meta.dirname, "node_modules/.bin", name);

const workerdConfig = (port: number) => `
  using Workerd = import "/workerd/workerd.capnp";
  const config :Workerd.Config = (
    services = [(name = "main", worker = .worker), (name = "internet", network = (allow = []))],
    sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")]);
  const worker :Workerd.Worker = (
    modules = [(name = "worker.js", esModule = embed "worker.bundle.js")],
    compatibilityDate = "2026-01-01",
    durableObjectNamespaces = [(className = "Store", uniqueKey = "store")],
    durableObjectStorage = (inMemory = void),
    bindings = [(name = "STORE", durableObjectNamespace = "Store")]);`;

const COMMANDS = {
  Hono: async () => [process.execPath, "server.js"],
  Express: async () => [process.execPath, "express.js"],
  async "Next.js"() {
    const config = { turbopack: { root }, outputFileTracingRoot: root };
    writeFileSync(join(project, "next.config.js"), `export default ${JSON.stringify(config)};`);
    execFileSync(bin("next"), ["build"], { cwd: project, env: { ...process.env, NODE_ENV: "production" } });
    return [bin("next"), "start", "--hostname", "127.0.0.1"];
  },
  async workerd(port: number) {
    const files = { absWorkingDir: project, entryPoints: ["worker.js"], outfile: "worker.bundle.js" };
    await build({
      ...files,
      bundle: true,
      format: "esm",
      conditions: ["workerd"],
      external: ["cloudflare:*", "node:*"],
    });
    writeFileSync(join(project, "workerd.capnp"), workerdConfig(port));
    return [bin("workerd"), "serve", "workerd.capnp"];
  },
};

test("the first server has at most ten lines", () => {
  expect(readFileSync(join(project, "server.js"), "utf8").trimEnd().split("\n").length).toBeLessThanOrEqual(10);
});

test.each(Object.keys(COMMANDS))("%s streams, approves, rejoins, stops and deletes", async (name) => {
  const port = await freePort();
  const { url, kill } = await startServer(await COMMANDS[name](port), project, port);
  onTestFinished(kill);
  const api = `${url}/api/chat`;
  const asAda = (to: string, init?: RequestInit) =>
    fetch(to, { ...init, headers: { ...init?.headers, cookie: "user=ada" } });
  const id = crypto.randomUUID();
  const page = new Page(asAda, id, api);
  const untilLast = (line: string) => vi.waitUntil(() => page.lines.at(-1) === line, { timeout: 20_000, interval: 10 });
  expect((await fetch(`${api}/${id}`)).status).toBe(401);
  const large = { method: "POST", headers: { "content-type": "application/json" }, body: " ".repeat(200_000) };
  expect((await asAda(api, large)).status).toBe(400);

  await page.sendMessage({ text: "Pay" });
  const approving = page.approve();
  await untilLast('assistant: pay = "Paid 5." | Wait. ');
  await Promise.all([page.stop(), approving]);
  const reloaded = new Page(asAda, id, api);
  await reloaded.load();
  await reloaded.resumeStream();
  expect(reloaded.lines).toEqual(["user: Pay", 'assistant: pay = "Paid 5." | Wait. Paid 5.']);

  const hanging = page.sendMessage({ text: "Hang" });
  await untilLast("assistant: Wait. ");
  expect((await page.request("/stop", "POST")).status).toBe(204);
  await hanging;
  expect(page.messages.at(-1).metadata).toEqual({ ending: "stopped" });

  expect((await page.request("", "DELETE")).status).toBe(204);
  expect((await page.load()).messages).toEqual([]);
});
