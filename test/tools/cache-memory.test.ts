import { expect, test } from "vitest";
import { memoryEntries } from "../../runtime/policies/cache/memory.ts";

const put = (key: string, text = "") => memoryEntries.set(key, { text, blobs: [], storedAt: 0 }, 1000);
const held = (...keys: string[]) => keys.filter((key) => memoryEntries.get(key));

test("past 10,000 entries, the least recently used goes", () => {
  for (let id = 0; id < 10_000; id++) put(`${id}`);
  memoryEntries.get("0");
  put("new");
  expect(held("0", "1", "2", "new")).toEqual(["0", "2", "new"]);
});

test("past 50 million characters the oldest goes, and one that is larger than that evicts nothing", () => {
  for (const key of ["a", "b", "b", "b"]) put(key, "x".repeat(2e7));
  put("huge", "x".repeat(6e7));
  expect(held("a", "b", "huge")).toEqual(["a", "b"]);
  put("c", "x".repeat(2e7));
  expect(held("a", "b", "c")).toEqual(["b", "c"]);
});
