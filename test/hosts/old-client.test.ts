import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished, test } from "vitest";
import { type Connect, checkClient } from "../mcp/client-checks.ts";
import { deskProject, overHttp, overStdio } from "../mcp/served.ts";

const project = deskProject();

const through =
  (transport: () => Transport): Connect =>
  async (onForm) => {
    const client = new Client({ name: "test", version: "1" }, { capabilities: onForm ? { elicitation: {} } : {} });
    if (onForm) client.setRequestHandler(ElicitRequestSchema, ({ params }) => onForm(params));
    const errors: unknown[] = [];
    client.onerror = (error) => errors.push(error);
    await client.connect(transport());
    onTestFinished(() => client.close());
    return {
      errors,
      list: async () => (await client.listTools()).tools,
      call: (name, args, options) => client.callTool({ name, arguments: args }, undefined, options),
    };
  };

test("the 1.x client over stdio: calls, progress, cancellation, approval and shown results", () =>
  checkClient(through(() => new StdioClientTransport({ ...overStdio(project), stderr: "ignore" }))));

test("the 1.x client over HTTP: the same", async () => {
  const { url } = await overHttp(project);
  await checkClient(through(() => new StreamableHTTPClientTransport(new URL(url))));
});
