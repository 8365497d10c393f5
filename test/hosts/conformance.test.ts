/** The suite is pinned: from 0.1.14 on it needs Node 22. */
import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { serveMcp } from "../../runtime/hosts/mcp/index.ts";
import * as tools from "./conformance-tools.ts";

const SUITE = createRequire(import.meta.url).resolve("@modelcontextprotocol/conformance/dist/index.js");
const suite = async (...args: string[]) => (await promisify(execFile)(process.execPath, [SUITE, ...args])).stdout;

const PASSING = `server-initialize logging-set-level ping tools-list tools-call-simple-text tools-call-image
  tools-call-audio tools-call-embedded-resource tools-call-mixed-content tools-call-with-logging tools-call-error
  tools-call-with-progress tools-call-elicitation elicitation-sep1034-defaults server-sse-multiple-streams
  dns-rebinding-protection`.split(/\s+/);

const NOT_APPLICABLE = {
  "only tools are served": /^(resources|prompts|completion)-/,
  "a tool cannot ask the client's model": /^tools-call-sampling$/,
  "our schemas have no $schema, and $defs only for recursion": /^json-schema-2020-12$/,
  "a union of literals has no titles": /^elicitation-sep1330-enums$/,
  "a tool cannot close its own stream": /^server-sse-polling$/,
};

const server = await serveMcp(Object.values(tools), { port: 0 });
afterAll(() => server.close());

test.each(PASSING)("%s", async (scenario) => {
  expect(await suite("server", "--url", server.url, "--scenario", scenario)).toMatch(
    /Passed: ([1-9]\d*)\/\1, 0 failed/,
  );
});

test("every other scenario has a reason", async () => {
  const all = (await suite("list", "--server")).match(/(?<=^ {2}- )\S+/gm) ?? [];
  const applicable = all.filter((name) => !Object.values(NOT_APPLICABLE).some((pattern) => pattern.test(name)));
  expect(applicable.toSorted()).toEqual(PASSING.toSorted());
});
