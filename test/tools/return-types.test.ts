/** The build's schema of a result and the runtime's encoding of it must agree, as MCP clients check one by the other. */
import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { type Int, toolsOf } from "../../runtime/index.ts";
import { root } from "../support/packed.ts";
import { only, play, told } from "./support.ts";

interface User {
  /** @minimum 10 */
  id: Int;
}
interface Folder {
  owner: User;
  children: Folder[];
}
class Account {
  name = "Ada";
  // biome-ignore lint/correctness/noUnusedPrivateClassMembers: it must not be sent
  private password = "secret";
  get label() {
    return this.name;
  }
}
const row = { id: 1.5, password: "secret" };

/** Give. @tool */
function forms(): {
  at: Date;
  link: URL;
  big: bigint;
  bytes: Buffer;
  set: Set<User>;
  byName: Map<string, User>;
  byNumber: Map<number, User>;
  empty: Map<number, User>;
  record: Record<string, User | undefined>;
  holes: (User | undefined)[];
  pair: [User, string?];
  either: (User | Error | Date)[];
  unsure: unknown;
} {
  return {
    at: new Date(0),
    link: new URL("https://example.com/a|b"),
    big: 1n,
    bytes: Buffer.from("a"),
    set: new Set([row]),
    byName: new Map([["a", row]]),
    byNumber: new Map([[1, row]]),
    empty: new Map(),
    record: { a: row, b: undefined },
    holes: [undefined, row],
    pair: [row],
    either: [row, new Error("secret"), new Date(0)],
    unsure: undefined,
  };
}

/** Give. @tool */
async function recursive(): Promise<Folder> {
  return { owner: row, children: [{ owner: row, children: [] }] };
}

/** Give. @tool */
function inferred() {
  const account = new Account();
  return { accounts: [account], copy: { ...account } };
}

/** Give. @tool */
async function* yields(): AsyncGenerator<User> {
  yield row;
}

/** Give. @tool */
function overlapping(): { kind: "a"; a: User } | { kind: "b"; b: User } {
  const both = { kind: "a" as const, a: row, b: row, password: "secret" };
  return both;
}

const tools = toolsOf([forms, recursive, inferred, yields, overlapping]);

test.each(tools.map((each) => [each.name, each] as const))("%s fits its schema and leaks nothing", async (_, tool) => {
  const { text } = await told(tool);
  expect(text).toMatch(/"id":1\.5|Ada/);
  expect(text).not.toContain("secret");
  const validate = addFormats(new Ajv2020({ strictTuples: false })).compile(tool.outputSchema ?? false);
  expect(validate(JSON.parse(text)) || validate.errors).toBe(true);
});

test("version 2 of a spec gives a tool with its definitions, examples and return type", async () => {
  const { ship } = JSON.parse(readFileSync(`${root}/fixtures/formats/tool-spec-v2.json`, "utf8"));
  const run = (from: { at: Date }) => ({ year: from.at.getUTCFullYear(), password: "secret" });
  const tool = only(Object.defineProperty(run, Symbol.for("toolwright.tool"), { value: JSON.stringify(ship) }));
  expect(tool).toMatchObject({ inputSchema: ship.schema, outputSchema: ship.returns.schema, examples: ship.examples });
  await expect(tool.call({ from: {} })).rejects.toThrow("from.at");
  const { seen } = await play([tool], [{ tool: "ship", args: ship.examples[0] }]);
  expect(seen[0]?.text).toBe('{"year":2030}');
});
