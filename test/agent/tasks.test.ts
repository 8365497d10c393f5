/** A Task's attachments and typed output. */

import { openAsBlob, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { Task } from "../../runtime/index.ts";
import { png } from "../support/stand-in/images.ts";
import { textOf, toolCall } from "../support/stand-in/index.ts";
import { failure, probe, setUp, stored, temporaryFolder } from "./support.ts";

const withFiles = (...attachments: unknown[]) => new Task({ description: "Read", attachments: attachments as Blob[] });

test("attachments are known by their content, and text by any Unicode encoding", async () => {
  const { agent, api } = await setUp(["Ok"]);
  await agent.do(
    withFiles(
      new File(["%PDF-1.7"], "bill.pdf", { type: "image/png" }),
      png(),
      new Blob(["\ufeffå,b\r\n"]),
      Buffer.from("\ufeffå,b\r\n", "utf16le"),
    ),
  );
  const text = { type: "document", source: { type: "text", data: "å,b\n" } };
  expect(api.requests[0]?.messages[0]?.content).toMatchObject([
    { type: "document", title: "bill.pdf", source: { media_type: "application/pdf", data: btoa("%PDF-1.7") } },
    { type: "image", source: { media_type: "image/png" } },
    text,
    text,
    { text: "Read" },
  ]);
});

async function changedFile(): Promise<Blob> {
  const path = join(temporaryFolder(), "notes.txt");
  writeFileSync(path, "one");
  const blob = await openAsBlob(path);
  writeFileSync(path, "one and two");
  return blob;
}

test.each<[string, () => unknown, RegExp]>([
  ["a path", () => "bill.pdf", /openAsBlob/],
  ["a zip", () => new File(["PK\x03\x04\0"], "a.docx"), /"a.docx" is not a PDF/],
  ["an empty file", () => new Blob([]), /empty/],
  ["too much", () => new Uint8Array(24_000_001), /limit is 24000000/],
  ["a file that has changed", changedFile, /open it again/],
])("%s is refused before any request", async (_, make, message) => {
  const { agent } = await setUp([]);
  await expect(agent.do(withFiles(await make()))).rejects.toMatchObject({
    code: "invalid-attachment",
    message: expect.stringMatching(message),
  });
});

const output = z.object({ total: z.number().min(1) });
const invoice = new Task({ description: "Total?", output });

test("a typed answer is enforced natively, and its bounds are checked here and corrected", async () => {
  const extraBody = { output_config: { effort: "low" } };
  const { agent, api } = await setUp(['{"total":0}', '{"total":7}'], {}, { extraBody });
  expect(await agent.do(invoice)).toEqual({ total: 7 });
  expect(api.requests[0]?.output_config).toMatchObject({ effort: "low", format: { type: "json_schema" } });
  expect(textOf(api.requests[1]?.messages.at(-1)?.content)).toMatch(/does not match.*total/s);
});

test.each(['{"a":1}', 'Here:\r\n```json\r\n{"a":1}\r\n```\r\nDone.', 'Here it is:\n{"a":1}'])(
  "a type outside the strict subset is asked for in the prompt, and read from %j",
  async (answer) => {
    const { agent, api } = await setUp([answer]);
    expect(await agent.do(new Task({ description: "Go", output: z.record(z.string(), z.number()) }))).toEqual({ a: 1 });
    expect(api.requests[0]).not.toHaveProperty("output_config");
    expect(textOf(api.requests[0]?.system)).toContain('"additionalProperties":{"type":"number"}');
  },
);

test("an answer that never fits fails after two corrections, and resumes with its schema", async () => {
  const { agent } = await setUp(["No", [], '{"total":1}\n{"total":2}', '{"total":3}']);
  const { code, run } = await failure(agent.do(invoice));
  expect(code).toBe("invalid-output");
  await expect(agent.resume(run.state)).rejects.toThrow(/takes an "output"/);
  expect((await agent.resume(stored(run.state), {}, { output })).output).toEqual({ total: 3 });
});

test("stopAfterToolCall ends a typed task only with a result that fits", async () => {
  const { tool } = probe("sum", { stopAfterToolCall: true }, (id) => ({ total: Number(id) }));
  const { agent } = await setUp([[toolCall("sum", { id: "0" })], [toolCall("sum", { id: "4" })]], { tools: [tool] });
  expect(await agent.do(invoice)).toEqual({ total: 4 });
});
