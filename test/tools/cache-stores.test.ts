import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Keyv from "keyv";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { type ToolOptions, tool } from "../../runtime/index.ts";
import { fakeClock, gate, never, only, probe, scratchFolder, throwing } from "./support.ts";

let runs = 0;
const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
beforeEach(() => {
  runs = 0;
  warn.mockClear();
});

/** Count the runs. @tool({ cacheResults: true }) */
function count(key = "hunter2"): number {
  return key ? ++runs : 0;
}

const countIn = (options: ToolOptions) => tool(only(count), options);
const filesIn = (folder: string) => readdirSync(folder).map((name) => join(folder, name));

describe("cacheDir", () => {
  test("is made owner-only, with one whole file an entry and no arguments in it", async () => {
    const cacheDir = join(scratchFolder(), "a", "b");
    await countIn({ cacheDir }).call();
    const [file = "", ...others] = filesIn(cacheDir);
    expect([statSync(cacheDir).mode & 0o777, statSync(file).mode & 0o777, others]).toEqual([0o700, 0o600, []]);
    expect(file + readFileSync(file, "utf8")).not.toContain("hunter2");
    expect(warn).not.toHaveBeenCalled();
  });

  test("~ is the home folder, as a doc tag cannot compute it", async () => {
    const home = scratchFolder();
    vi.stubEnv("HOME", home);
    onTestFinished(() => void vi.unstubAllEnvs());
    await countIn({ cacheDir: "~/results" }).call();
    expect(filesIn(join(home, "results"))).toHaveLength(1);
  });

  test.each<[string, (text: string) => string]>([
    ["empty", () => ""],
    ["cut short", (text) => text.slice(0, -5)],
    ["altered", (text) => text.replace('"[1]"', '"[7]"')],
    ["something else", () => '\0\n{"v":1}'],
  ])("an entry that is %s is a miss, and is replaced", async (_, damage) => {
    const cacheDir = scratchFolder();
    const made = countIn({ cacheDir });
    await made.call();
    for (const file of filesIn(cacheDir)) writeFileSync(file, damage(readFileSync(file, "utf8")));
    expect([await made.call(), await made.call()]).toEqual([2, 2]);
  });

  test("an entry under another's name is a miss", async () => {
    const cacheDir = scratchFolder();
    const made = countIn({ cacheDir });
    await made.call({ key: "a" });
    const first = readFileSync(filesIn(cacheDir)[0] as string);
    await made.call({ key: "b" });
    for (const file of filesIn(cacheDir)) writeFileSync(file, first);
    expect([await made.call({ key: "a" }), await made.call({ key: "b" })]).toEqual([1, 3]);
  });

  test("a folder that cannot be written loses no result, and is reported once", async () => {
    const file = join(scratchFolder(), "file");
    writeFileSync(file, "");
    const made = countIn({ cacheDir: join(file, "cache") });
    expect([await made.call(), await made.call()]).toEqual([1, 2]);
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/"cacheDir" of "count".*ENOTDIR/));
  });

  test("expired entries are cleared away, and other files are not", async () => {
    const cacheDir = scratchFolder();
    const [expired, foreign] = [join(cacheDir, `toolwright-${"0".repeat(64)}`), join(cacheDir, "notes.txt")];
    for (const file of [expired, foreign]) {
      writeFileSync(file, "");
      utimesSync(file, 0, 0);
    }
    await countIn({ cacheDir }).call();
    await expect.poll(() => existsSync(expired), { timeout: 30_000 }).toBe(false);
    expect(filesIn(cacheDir)).toHaveLength(2);
  });
});

describe("cacheStore", () => {
  test("takes a Keyv, which is told how long an entry lasts", async () => {
    const cacheStore = new Keyv();
    const set = vi.spyOn(cacheStore, "set");
    const made = countIn({ cacheStore, cacheTtl: "2m" });
    expect([await made.call(), await made.call()]).toEqual([1, 1]);
    await countIn({ cacheStore, cacheTtl: Infinity }).call({ key: "other" });
    expect(set.mock.calls.map((call) => call[2])).toEqual([120_000, undefined]);
  });

  test("replaces a cacheDir that the function had", async () => {
    const [cacheDir, cacheStore] = [scratchFolder(), new Map()];
    await tool(countIn({ cacheDir }), { cacheStore }).call();
    expect([filesIn(cacheDir), cacheStore.size]).toEqual([[], 1]);
  });

  test("other code under the same name and scope does not get the entry", async () => {
    const options = { cacheResults: true, cacheStore: new Map(), cacheScope: "all" };
    expect([await probe(() => "old", options).call(), await probe(() => "new", options).call()]).toEqual([
      "old",
      "new",
    ]);
  });

  test("one that fails loses no result, and is reported once, without its message", async () => {
    const fails = throwing(new Error("redis://u:hunter2@db"));
    const made = countIn({ cacheStore: { get: fails, set: async () => fails() } });
    expect([await made.call(), await made.call()]).toEqual([1, 2]);
    expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('"cacheStore" of "count"'));
    expect(String(warn.mock.calls)).not.toContain("hunter2");
  });

  test("one that hangs delays one call, is left alone for 30 s, and is then used again", async () => {
    fakeClock();
    const asked = gate();
    const cacheStore = new Map();
    const get = vi.spyOn(cacheStore, "get").mockImplementationOnce(() => asked.open() ?? never());
    const made = countIn({ cacheStore });
    const first = made.call();
    await asked.opened;
    await vi.advanceTimersByTimeAsync(2010);
    expect([await first, await made.call(), get.mock.calls.length, cacheStore.size]).toEqual([1, 2, 1, 0]);
    vi.setSystemTime(Date.now() + 30_000);
    expect([await made.call(), await made.call()]).toEqual([3, 3]);
  });

  test("an abort while the result is being saved does not lose it", async () => {
    const controller = new AbortController();
    const made = countIn({ cacheStore: { get: () => {}, set: () => controller.abort() ?? never() } });
    expect(await made.call({}, { signal: controller.signal })).toBe(1);
  });
});
