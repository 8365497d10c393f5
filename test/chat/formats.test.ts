/** Users keep their chats, so each version of the format that was ever written must open whole. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { probe } from "../agent/support.ts";
import { Page } from "./page.ts";
import { setUp } from "./support.ts";

const fixture = JSON.parse(readFileSync(new URL("../../fixtures/formats/chat-v1.json", import.meta.url), "utf8"));

async function restore(records: object) {
  const pay = probe("pay", { requiresConfirmation: true });
  const chat = await setUp(["Paid."], { tools: [pay.tool, probe("look").tool] });
  for (const [key, value] of Object.entries(records)) await chat.backend.store.set(key, JSON.stringify(value));
  for (const key of fixture.claims) await chat.backend.claims.claim(key);
  return { ...chat, pay, page: new Page(chat.fetchAs("ada"), "c1") };
}

test("a chat of version 1 opens whole, and its open approval can be given", async () => {
  const { page, pay, modelSaw } = await restore(fixture.records);
  expect(await page.load()).toEqual(fixture.view);
  await page.approve();
  expect(pay.runs).toEqual(["7"]);
  expect(modelSaw()).toEqual([
    "user: document",
    "user: Read this",
    "assistant: Second answer.",
    "user: Pay",
    "call look",
    "result look 7",
    "assistant: Paying.",
    "call pay",
    "result pay 7",
  ]);
});

test("a chat of a newer version is refused, and left as it is", async () => {
  const { page, errors, writes } = await restore(
    JSON.parse(JSON.stringify(fixture.records).replaceAll('"v":1,"after"', '"v":2,"after"')),
  );
  await page.sendMessage({ text: "Hi" });
  expect([errors, writes]).toMatchObject([[{ code: "unknown-version" }], []]);
});
