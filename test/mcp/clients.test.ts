import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { type Connect, checkClient } from "./client-checks.ts";
import { deskProject, overHttp, overStdio } from "./served.ts";

const project = deskProject();

describe.each(["legacy", "modern"])("the 2.x client, on the %s protocol", (era) => {
  const through =
    (transport: () => Transport): Connect =>
    async (onForm) => {
      const versionNegotiation = era === "modern" ? ({ mode: "auto" } as const) : undefined;
      const capabilities = onForm ? { elicitation: {} } : {};
      const client = new Client({ name: "test", version: "1" }, { capabilities, versionNegotiation });
      if (onForm) client.setRequestHandler("elicitation/create", ({ params }) => onForm(params) as never);
      const errors: unknown[] = [];
      await client.connect(transport());
      client.onerror = (error) => errors.push(error);
      onTestFinished(() => client.close());
      expect(client.getProtocolEra()).toBe(era);
      return {
        errors,
        list: async () => (await client.listTools()).tools,
        call: (name, args, options) => client.callTool({ name, arguments: args }, options),
      };
    };

  test("over stdio: calls, progress, cancellation, approval and shown results", () =>
    checkClient(through(() => new StdioClientTransport({ ...overStdio(project), stderr: "ignore" }))));

  test("over HTTP: the same", async () => {
    const { url } = await overHttp(project);
    await checkClient(through(() => new StreamableHTTPClientTransport(new URL(url))));
  });
});
