/** examples/sdks on the packed package, with the real Stripe and Octokit clients and a server on this machine. */
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { install, pack, root } from "../support/packed.ts";

const example = join(root, "examples/sdks");

// Inside the checkout, where the compiler is found.
mkdirSync(join(root, ".cache"), { recursive: true });
const folder = mkdtempSync(join(root, ".cache/sdks-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** No variable reaches the program, so a developer's own key never does. */
const node = (args: string[], input = "") =>
  execFileSync(process.execPath, args, { cwd: folder, env: { HOME: folder }, input, encoding: "utf8" });

const CLI = "node_modules/toolwright/dist/cli.js";

const REDIRECTED = `import { Octokit } from "@octokit/rest";
import { tool, toolsOf } from "toolwright";
import { startStandIns } from "./stand-ins.js";

const { port, close } = await startStandIns();
const baseUrl = \`http://127.0.0.1:\${port}\`;
const octokit = new Octokit({ auth: "dummy", baseUrl });
const create = toolsOf(tool(octokit.rest.issues.create, { requireParameterDescriptions: false }))[0]!;
for (const extra of [{ baseUrl }, { url: baseUrl }, { headers: {} }, { request: {} }, { method: "DELETE" }, {}]) {
  const call = create.call({ owner: "acme", repo: "shop", title: "Hi", ...extra });
  console.log(await call.then(() => "ran", (error) => error.code));
}
close();`;

beforeAll(() => {
  const isSource = (path: string) => !["dist", "node_modules"].includes(basename(path));
  cpSync(example, folder, { recursive: true, filter: isSource });
  install(pack(folder), folder);
  rmSync(join(folder, "packing"), { recursive: true });
  for (const name of ["stripe", "@octokit/rest"]) {
    mkdirSync(dirname(join(folder, "node_modules", name)), { recursive: true });
    symlinkSync(join(example, "node_modules", name), join(folder, "node_modules", name), "junction");
  }
  writeFileSync(join(folder, "redirected.ts"), REDIRECTED);
  expect(node([CLI, "build"])).not.toContain("warning");
});

const requestsIn = (output: string) => [...output.matchAll(/\[server\] (.*)/g)].map(([, request]) => request);

test("each write waits for its approval, and is sent with the fixed values", () => {
  const output = node(["dist/main.js"], "y\ny\n");
  expect(requestsIn(output)).toEqual([
    "GET /v1/charges/ch_123",
    "POST /v1/refunds amount=1800&charge=ch_123&metadata[by]=agent&reason=requested_by_customer",
    'POST /repos/acme/shop/issues {"title":"Mugs arrive broken","body":"See charge ch_123."}',
  ]);
  expect(output.indexOf("Run refund with")).toBeLessThan(output.indexOf("POST /v1/refunds"));
});

test("a write that is denied is never sent", () => {
  expect(requestsIn(node(["dist/main.js"], "n\nn\n"))).toEqual(["GET /v1/charges/ch_123"]);
});

test("Octokit's ways to redirect a request are refused", () => {
  const output = node(["dist/redirected.js"]);
  expect(output.match(/invalid-arguments/g)).toHaveLength(5);
  expect(requestsIn(output)).toEqual(['POST /repos/acme/shop/issues {"title":"Hi"}']);
});

test("list says what was left out, and why", () => {
  const output = node([CLI, "list"]);
  expect(output).toMatch(/Left out, as it may redirect the request: baseUrl, headers, request/);
  expect(output).toMatch(/Left out, as fixed supplies it: owner, repo/);
  expect(output).toMatch(/Left out, as it holds the options of the transport: options/);
});

test("the manual's code for these clients is the example's", () => {
  const flat = (text: string) => text.replace(/^ +/gm, "");
  const page = readFileSync(join(root, "docs/wrapping-an-sdk.md"), "utf8");
  const blocks = [...page.matchAll(/^```typescript\n(.*?)^```$/gms)].map(([, code]) => flat(code));
  expect(blocks).toHaveLength(2);
  for (const block of blocks) expect(flat(readFileSync(join(example, "tools.ts"), "utf8"))).toContain(block);
});
