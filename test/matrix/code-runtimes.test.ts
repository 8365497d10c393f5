/** Code mode on the runtimes that are not Node. */
import { existsSync, readdirSync } from "node:fs";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { eventually, extra, own, Sandbox } from "../routes/sandbox.ts";
import { freePort } from "./servers.ts";

const binary = (scope: string, path: string) =>
  readdirSync(extra(scope))
    .map((name) => extra(`${scope}/${name}/${path}`))
    .find(existsSync);

/** `play(code)` approves each pause, and gives what the model was told. */
const AGENT = `import { Agent, defineTool } from "toolwright";
import { codeMode } from "toolwright/code";
import { scriptedModel } from "toolwright/testing";

export async function play(code, limits) {
  let paid = 0;
  const pay = defineTool({ name: "pay", description: "Pays.", requiresConfirmation: true, run: () => ++paid });
  const model = scriptedModel([{ tool: "run_code", args: { code } }, ({ messages }) => messages.at(-1).content[0].text]);
  return new Agent(model, { tools: [codeMode([pay], { limits })] }).do("Go.", { onPending: () => ({ approve: true }) });
}`;

const PROGRAMS = [
  ["const first: number = await tools.pay(); return [first, await tools.pay()];", "[1,2]"],
  ["while (true);", "computed for more than"],
  ['const all = []; while (true) all.push("x".repeat(1e6) + all.length);', "MB of memory"],
  ["const down = () => down() + 1; down();", "Maximum call stack size exceeded"],
  ["await new Promise(() => {});", "nothing will settle"],
  ["while (true) tools.pay();", "more than 1000 calls"],
  ["while (true) console.log('x'.repeat(999));", "more than 100000 characters"],
  ["return [typeof fetch, typeof process, typeof setTimeout].join();", "undefined,undefined,undefined"],
];

function projectWithAgent() {
  const project = new Sandbox("7");
  for (const name of ["quickjs-wasi", "sucrase"]) project.link(name, own(name));
  project.write("package.json", { type: "module" });
  project.write("agent.js", AGENT);
  return project;
}

test("workerd, with no Node compatibility", async () => {
  const project = projectWithAgent();
  project.write(
    "worker.js",
    `import { play } from "./agent.js";
    export default { fetch: async (request) => new Response(await play(...(await request.json()))) };`,
  );
  // As Wrangler does, this leaves the WebAssembly a module of its own.
  const options = { bundle: true, format: "esm", conditions: ["workerd"], external: ["*.wasm"] } as const;
  buildSync({ ...options, entryPoints: [project.path("worker.js")], outfile: project.path("bundle.js") });
  const port = await freePort();
  project.write(
    "config.capnp",
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (compatibilityDate = "2025-01-01", modules = [
        (name = "main", esModule = embed "bundle.js"),
        (name = "quickjs-wasi/quickjs.wasm", wasm = embed "node_modules/quickjs-wasi/quickjs.wasm"),
      ]))],
      sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")],
    );`,
  );
  const server = project.start(["serve", "config.capnp", "--control-fd=1"], binary("@cloudflare", "bin/workerd"));
  await eventually(() => server.output).toContain('"listen"');
  const play = async (...args) =>
    (await fetch(`http://127.0.0.1:${port}`, { method: "POST", body: JSON.stringify(args) })).text();
  for (const [code, told] of PROGRAMS) expect(await play(code), server.output).toContain(told);

  // A program that awaits lets other requests in.
  const busy = play("while (true) await 0;", { computeTime: "1h" }).catch(() => "The server has stopped.");
  await new Promise((resolve) => setTimeout(resolve, 200));
  expect(await Promise.race([busy, play("return 1")])).toBe("1");
});

test.for([
  { name: "Bun", program: binary("@oven", "bin/bun"), args: ["--no-install"] },
  { name: "Deno", program: binary("@deno", "deno"), args: ["run", "--cached-only", "--allow-read", "--allow-env"] },
])("$name", async ({ program, args }) => {
  const project = projectWithAgent();
  project.write(
    "script.js",
    `import { play } from "./agent.js";
    const told = [];
    for (const [code] of ${JSON.stringify(PROGRAMS)}) told.push(await play(code, { computeTime: 2, memoryMb: 8 }));
    console.log(JSON.stringify(told));`,
  );
  const told = JSON.parse(await project.succeed([...args, "script.js"], program));
  expect(told).toEqual(PROGRAMS.map(([, text]) => expect.stringContaining(text)));
});
