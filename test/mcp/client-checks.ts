/** What any official client must be able to do with the desk, over either transport. */
import { expect } from "vitest";
import type { Loose } from "../support/stand-in/request.ts";
import { PIXEL, SECRET } from "./desk.ts";

export type OnForm = (form: Loose) => Loose;

export interface TestClient {
  list(): Promise<Loose[]>;
  call(name: string, args?: Loose, options?: { signal?: AbortSignal; onprogress?(it: Loose): void }): Promise<Loose>;
  /** What the client could not read. */
  errors: unknown[];
}

/** With `onForm`, the client says that it can elicit. */
export type Connect = (onForm?: OnForm) => Promise<TestClient>;

const textOf = (result: Loose): string => result.content[0].text;
const ledgerOf = async (client: TestClient) => JSON.parse(textOf(await client.call("ledger")));
const REFUND = { order: "A\u202e1", cents: "1999" };

async function checkCalls(client: TestClient) {
  const tools = await client.list();
  expect(tools.find(({ name }) => name === "later")).toMatchObject({
    description: "Add days to a date.",
    inputSchema: { properties: { at: { format: "date-time" } }, required: ["at"] },
  });
  expect(Object.keys(tools.find(({ name }) => name === "pay")?.inputSchema.properties)).toEqual(["order"]);
  const at = "2027-01-01T00:00:00Z";
  expect(textOf(await client.call("later", { at, days: "2" }))).toBe('{"at":"2027-01-03T00:00:00.000Z"}');
  const misspelt = await client.call("later", { at, dayz: 2 });
  expect([misspelt.isError, textOf(misspelt)]).toEqual([true, expect.stringContaining('"days"')]);
  await expect(client.call("latr")).rejects.toThrow('"later"');
  expect(textOf(await client.call("fail", { openly: true }))).toBe("No such order.");
  expect(textOf(await client.call("fail", { openly: false }))).toBe("The tool failed: TypeError");
  expect(textOf(await client.call("stall"))).toContain("timed out");
  expect((await client.call("draw")).content[1]).toEqual({ type: "image", mimeType: "image/png", data: PIXEL });
  expect(textOf(await client.call("chatter"))).toBe("Said.");

  const reports: Loose[] = [];
  expect(textOf(await client.call("count", {}, { onprogress: (it) => reports.push(it) }))).toBe("Counted.");
  expect(reports.map(({ progress, message }) => `${progress} ${message}`)).toEqual(["1 one", "2 two", "3 three"]);
  expect(client.errors).toEqual([]);

  const leaving = new AbortController();
  await expect(
    client.call("wait", {}, { signal: leaving.signal, onprogress: () => leaving.abort() }),
  ).rejects.toThrow();
  await expect.poll(() => ledgerOf(client), { timeout: 20_000 }).toEqual(["aborted"]);
}

async function checkRefusals(client: TestClient) {
  const calls = { refund: REFUND, pay: { order: "A1", pin: 1 }, scan: { parcel: "P" }, reveal: {} };
  for (const [name, args] of Object.entries(calls)) {
    const result = await client.call(name, args);
    expect([result.isError, textOf(result)]).toEqual([true, expect.stringMatching(/did not run.*elicitation/)]);
  }
  expect(await ledgerOf(client)).toEqual([]);
}

async function checkPauses(connect: Connect) {
  const forms: Loose[] = [];
  const replies: Loose[] = [];
  const client = await connect((form) => {
    forms.push(form);
    return replies.shift() as Loose;
  });
  const answering = (name: string, args: Loose, ...given: Loose[]) => {
    forms.length = 0;
    replies.push(...given);
    return client.call(name, args);
  };
  const accept = (content = {}) => ({ action: "accept", content });

  for (const action of ["decline", "cancel"]) {
    expect(textOf(await answering("refund", REFUND, { action }))).toContain("denied");
  }
  // With no reply ready, the client's handler fails.
  expect((await answering("refund", REFUND).catch(() => ({ isError: true }))).isError).toBe(true);
  expect((await answering("refund", { order: "A1" })).isError).toBe(true);
  expect([forms, await ledgerOf(client)]).toEqual([[], []]);
  expect(textOf(await answering("refund", REFUND, accept()))).toBe("Refunded.");
  expect(forms[0]?.message).toBe('Run refund with {"order":"A\\u202e1","cents":"1999"}?');
  expect(await ledgerOf(client)).toEqual([`refund ${REFUND.order} 1999`]);

  const mended = [accept({ pin: 7, to: "Oslo" }), accept({ pin: 7, to: '{"zip":"0150"}' })];
  expect(textOf(await answering("pay", { order: "A1", pin: 1 }, ...mended))).toBe("Paid.");
  expect(forms[0]?.requestedSchema).toMatchObject({
    properties: {
      pin: { type: "integer" },
      speed: { enum: ["slow", "fast"], default: "slow" },
      to: { type: "string" },
    },
    required: ["pin"],
  });
  expect(forms[1]?.message).toContain("- to:");
  const hopeless = await answering("pay", { order: "A2" }, ...Array(3).fill(accept({ pin: 7, to: SECRET })));
  expect(hopeless.isError).toBe(true);
  expect(JSON.stringify(hopeless)).not.toContain(SECRET);
  expect(textOf(await answering("scan", { parcel: "P" }, accept({ result: "2 kg" })))).toBe("2 kg");
  expect(await ledgerOf(client)).toEqual(["pay A1 7 slow 0150"]);

  const reports: Loose[] = [];
  replies.push({ action: "cancel" });
  const shown = await client.call("reveal", {}, { onprogress: (it) => reports.push(it) });
  expect([textOf(shown), forms.at(-1)?.message]).toEqual(["Done. The result was shown to the user.", SECRET]);
  expect(JSON.stringify([shown, reports])).not.toContain(SECRET);
  expect(await ledgerOf(client)).toEqual(["reveal"]);
}

export async function checkClient(connect: Connect) {
  const client = await connect();
  await checkCalls(client);
  await checkRefusals(client);
  await checkPauses(connect);
}
