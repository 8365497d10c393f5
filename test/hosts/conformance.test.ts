/** The official conformance suite, for the server and the client. */
import { execFile } from "node:child_process";
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { serveMcp } from "../../runtime/hosts/mcp/index.ts";
import * as tools from "./conformance-tools.ts";

const SUITE = createRequire(import.meta.url).resolve("@modelcontextprotocol/conformance/dist/index.js");
const cwd = fileURLToPath(new URL(".cache", import.meta.url));
const ALL_PASSED = /Passed: ([1-9]\d*)\/\1, 0 failed/;

async function suite(...args: string[]) {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [SUITE, ...args], { cwd });
  return stdout + stderr;
}

const PASSING = `server-initialize logging-set-level ping tools-list tools-call-simple-text tools-call-image
  tools-call-audio tools-call-embedded-resource tools-call-mixed-content tools-call-with-logging tools-call-error
  tools-call-with-progress tools-call-elicitation elicitation-sep1034-defaults server-sse-multiple-streams
  dns-rebinding-protection`.split(/\s+/);

const NOT_APPLICABLE = {
  "only tools are served": /^(resources|prompts|completion)-/,
  "a tool cannot ask the client's model": /^tools-call-sampling$/,
  "our schemas have no $schema, and no $defs for a small type": /^json-schema-2020-12$/,
  "a union of literals has no titles": /^elicitation-sep1330-enums$/,
  "a tool cannot close its own stream": /^server-sse-polling$/,
};

const server = await serveMcp(Object.values(tools), { port: 0 });
afterAll(() => server.close());

test.each(PASSING)("%s", async (scenario) => {
  expect(await suite("server", "--url", server.url, "--scenario", scenario)).toMatch(ALL_PASSED);
});

test("every other scenario has a reason", async () => {
  const all = (await suite("list", "--server")).match(/(?<=^ {2}- )\S+/gm) ?? [];
  const applicable = all.filter((name) => !Object.values(NOT_APPLICABLE).some((pattern) => pattern.test(name)));
  expect(applicable.toSorted()).toEqual(PASSING.toSorted());
});

/** Of the scenarios on authorization, which is the SDK's work, one shows that `authProvider` reaches it. */
const FOR_CLIENT = [
  "initialize",
  "tools_call",
  "elicitation-sep1034-client-defaults",
  "sse-retry",
  "auth/client-credentials-basic",
];

test.each(FOR_CLIENT)("the client: %s", async (scenario) => {
  copyFileSync(new URL("conformance-client.mjs", import.meta.url), `${cwd}/client.mjs`);
  expect(await suite("client", "--command", "node client.mjs", "--scenario", scenario)).toMatch(ALL_PASSED);
});

test("no other scenario for a client concerns tools", async () => {
  const all = (await suite("list", "--client")).match(/(?<=^ {2}- )\S+/gm) ?? [];
  expect(all.filter((name) => !name.startsWith("auth/"))).toEqual(FOR_CLIENT.slice(0, -1));
});
