/** The output of `toolwright build`, run with an agent on each runtime. */
import { expect, test } from "vitest";
import { CLI, eventually, own, Sandbox } from "../routes/sandbox.ts";
import { textOf, toolCall, toolResults } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { BUN, binary, expectedReport } from "./routes.ts";
import { freePort } from "./servers.ts";

async function builtAgent() {
  const api = await standIn([
    [toolCall("ship", { order: { boxes: "2", speed: "fast" } }), toolCall("add", { a: 5, b: 3 })],
    (request) =>
      toolResults(request)
        .map(({ content }) => textOf(content))
        .join(", "),
  ]);
  const project = new Sandbox("7", "all-forms", "agent");
  await project.succeed([CLI, "build"]);
  const call = `await ask("${api.url}", "${api.options.apiKey}")`;
  project.write("script.js", `import { ask } from "./dist/ask.js";\nconsole.log(${call});`);
  project.write(
    "worker.js",
    `import { ask } from "./dist/ask.js";\nexport default { fetch: async () => new Response(${call}) };`,
  );
  return { project, expected: `${await expectedReport()}\n2 fast none, 8` };
}

test.for([
  { name: "Bun", program: BUN, args: ["--no-install"] },
  {
    name: "Deno",
    program: binary("@deno", "deno"),
    args: ["run", "--cached-only", "--allow-net=127.0.0.1", "--allow-env"],
  },
])("$name", async ({ program, args }) => {
  const { project, expected } = await builtAgent();
  expect(await project.succeed([...args, "script.js"], program)).toBe(expected);
});

/** What the project's worker.js answers. */
async function answerOnWorkerd(project: Sandbox, settings: string) {
  const flags = ["--bundle", "--format=esm", "--outfile=bundle.js"];
  await project.succeed(["worker.js", ...flags], own("esbuild/bin/esbuild"));
  const port = await freePort();
  project.write(
    "config.capnp",
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (modules = [(name = "main", esModule = embed "bundle.js")], ${settings})),
        (name = "internet", network = (allow = ["127.0.0.1/32"])),
      ],
      sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")],
    );`,
  );
  const server = project.start(["serve", "config.capnp", "--control-fd=1"], binary("@cloudflare", "bin/workerd"));
  await eventually(() => server.output).toContain('"listen"');
  return (await fetch(`http://127.0.0.1:${port}`)).text();
}

test("workerd, with no Node compatibility", async () => {
  const { project, expected } = await builtAgent();
  expect(await answerOnWorkerd(project, 'compatibilityDate = "2025-01-01"')).toBe(expected);
});

test("workerd, whose node:vm is a stub, still checks a pattern that needs the time limit", async () => {
  const project = new Sandbox("7", "all-forms");
  project.write(
    "src/slug.ts",
    `import { toolsOf } from "toolwright";
    /**
     * Echo a slug.
     * @tool
     */
    const echo = (/** The slug. @pattern ^[a-z]+(-[a-z]+)*$ */ slug: string) => slug;
    export const ask = (slug: string) => toolsOf(echo)[0]?.call({ slug }).catch((error) => error.code);`,
  );
  await project.succeed([CLI, "build"]);
  project.write(
    "worker.js",
    `import { ask } from "./dist/slug.js";
    export default { fetch: async () => new Response([await ask("a-b"), await ask("a-")].join()) };`,
  );
  const settings = 'compatibilityDate = "2026-06-01", compatibilityFlags = ["nodejs_compat"]';
  expect(await answerOnWorkerd(project, settings)).toBe("a-b,invalid-arguments");
});
