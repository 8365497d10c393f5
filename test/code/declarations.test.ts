import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { declarationsOf } from "../../runtime/hosts/code/declarations.ts";
import { codeMode } from "../../runtime/hosts/code/index.ts";
import { defineTool, type Tool, toolsOf } from "../../runtime/index.ts";
import { makeTool } from "../../runtime/toolbox/define-tool.ts";
import { DEFINITION } from "../../runtime/tools/definition.ts";
import { root } from "../support/packed.ts";
import { probe, scratchFolder } from "../tools/support.ts";
import { compiledShop } from "./project.ts";
import { outputOf, programming } from "./support.ts";

const declare = (tools: Tool[]) => declarationsOf(tools.map((each) => each[DEFINITION]));
const { getOrder, placeOrder, setCategories, signIn, showCard, revive } = await compiledShop();
const shop = toolsOf([getOrder, placeOrder, setCategories, signIn, showCard, revive]);

/** What `tsc --strict` says of each text as a file. */
function compile(texts: string[]) {
  const cwd = scratchFolder();
  const files = texts.map((_, index) => `${index}.ts`);
  for (const [index, file] of files.entries()) writeFileSync(join(cwd, file), texts[index]);
  const tsc = join(root, "node_modules/typescript-7/bin/tsc");
  const flags = ["--strict", "--noEmit", "--lib", "es2022", "--pretty", "false"];
  const { stdout, status } = spawnSync(process.execPath, [tsc, ...flags, ...files], { cwd, encoding: "utf8" });
  const failing = texts[Number.parseInt(stdout, 10)] ?? "";
  return { status, errors: stdout.slice(0, 1000) + failing };
}

const withSchema = (schema: object, description = "A tool.", name = "remote") =>
  makeTool({ name, description, schema: { ...schema, type: "object" }, shape: { schema: {} }, run: () => {} });

test("each named type is declared once, with its comments and rules, and only what crosses", () => {
  expect(declare(shop)).toMatchInlineSnapshot(`
    "type Address = {
    street: string
    zip: string // Four digits. (matches ^\\d{4}$)
    }
    // One line of an order.
    type Line = {
    sku: string
    count: number // integer, >= 1
    }
    type Status = "open" | "paid"
    type Category = {name: string; children: Category[]}
    type Order = {
    id: string
    status: Status
    placed: string // When it was placed. (date-time)
    address: Address
    lines: Line[]
    }
    export declare const tools: {
    // Find an order.
    getOrder(args: {
    id: string // Its id.
    }): Promise<Order | null>
    // Place an order.
    placeOrder(args: {
    address: Address // Where it goes.
    lines: Line[] // What is ordered. (min items 1)
    status?: Status // How it starts. (default "open")
    }): Promise<Order>
    // Replace the categories.
    // The top one.
    setCategories(args: Category): Promise<Category[]>
    // Sign in.
    signIn(args: {
    user: string // The name.
    }): Promise<void>
    // Show the customer their card.
    // Its result goes to the user alone.
    showCard(): Promise<void>
    // Describe values that JSON does not have.
    revive(args: {
    at: string // A time. (date-time)
    big: string // A large number. (matches ^-?\\d+$)
    tags: string[] // Some tags. (unique)
    }): Promise<string>
    }"
  `);
});

test("the compiler accepts a right program, and refuses wrong ones", () => {
  const tree = z.object({
    label: z.string().min(1),
    get children() {
      return z.array(tree).optional();
    },
  });
  const input = z.object({ tree, pair: z.tuple([z.number(), z.string()]), by: z.record(z.string(), z.boolean()) });
  const plant = defineTool({ name: "plant-tree", description: "Plant.", input, run: () => {} });
  const program = `
    const order = await tools.getOrder({ id: "A-1" });
    if (order) await tools.placeOrder({ address: order.address, lines: order.lines, status: order.status });
    const [first] = await tools.setCategories({ name: "a", children: [{ name: "b", children: [] }] });
    const name: string | undefined = first?.children[0]?.name;
    await tools["plant-tree"]({ tree: { label: "a", children: [{ label: "b" }] }, pair: [1, "a"], by: { a: true } });
    // @ts-expect-error
    await tools["plant-tree"]({ tree: { label: "a", children: [{ label: 1 }] }, pair: [1, "a"], by: {} });
    // @ts-expect-error
    order.id;
    // @ts-expect-error
    order?.placed.getTime();
    // @ts-expect-error
    await tools.signIn({ user: "a", password: "b" });
    // @ts-expect-error
    (await tools.showCard()).cardNumber;`;
  expect(compile([declare([...shop, plant]) + program])).toEqual({ status: 0, errors: "" });
});

test("different types of one name are kept apart", () => {
  const using = (name, type) =>
    withSchema({ properties: { a: { $ref: "#/$defs/Item" } }, $defs: { Item: { type } } }, "A tool.", name);
  const text = declare([using("one", "string"), using("two", "number"), using("three", "string")]);
  expect(text.match(/^type .*/gm)).toEqual(["type Item = string", "type Item2 = number"]);
  expect(text.match(/a\?: \w+/g)).toEqual(["a?: Item", "a?: Item2", "a?: Item"]);
});

test("any JSON Schema compiles, and its text stays a comment", () => {
  const pieces = [
    "*/",
    "\n",
    "\r",
    "\u2028",
    "\0",
    "}",
    '"',
    "`",
    "\\",
    "@ts-expect-error",
    "/ <reference path='x' />",
  ];
  const text = fc.array(fc.constantFrom(...pieces, " & ", "oops(")).map((parts) => parts.join(""));
  const names = ["Promise", "class", "a-b", "1", "é", "string", "new", "__proto__", "toString"];
  const key = fc.oneof(fc.constantFrom(...names), text);
  const optional = (model) => fc.record(model, { requiredKeys: [] });
  const { schema } = fc.letrec((tie) => {
    const some = fc.array(tie("schema"), { maxLength: 3 });
    const properties = fc.dictionary(key, tie("schema"), { maxKeys: 3 });
    const type = fc.constantFrom("string", "integer", "null", "array", "object", ["object", "null"], "odd");
    const notes = { description: text, pattern: text, default: text, type };
    return {
      schema: fc.oneof(
        { maxDepth: 3 },
        optional(notes),
        fc.boolean(),
        fc.record({ enum: fc.array(fc.jsonValue({ maxDepth: 1 }), { maxLength: 3 }) }),
        fc.record({ const: text }),
        fc
          .constantFrom("#", "#/nowhere", "other.json", ...names.map((it) => `#/$defs/${it}`))
          .map(($ref) => ({ $ref })),
        optional({ ...notes, properties, required: fc.array(key), additionalProperties: tie("schema") }),
        optional({ ...notes, items: tie("schema"), prefixItems: some, minItems: fc.nat(3) }),
        optional({ anyOf: some, oneOf: some, allOf: some, properties }),
      ),
    };
  });
  const $defs = fc.dictionary(fc.constantFrom(...names), schema, { maxKeys: 4 });
  const tools = fc.tuple(fc.record({ properties: fc.dictionary(key, schema, { maxKeys: 4 }), $defs }), text);
  const texts = fc
    .sample(tools, { seed: 17, numRuns: 200 })
    .map(([schema, description]) => declare([withSchema(schema, `A tool.${description}`, "new")]));
  expect(compile(texts)).toEqual({ status: 0, errors: "" });
});

const sdk = ["Invoice", "Customer", "Coupon", "Payout"].flatMap((noun) =>
  ["create", "list", "delete"].map((verb) =>
    probe(() => verb, { name: verb + noun, description: `To ${verb} a ${noun}.` }),
  ),
);

test("past the limit, the model gets names, and looks declarations up by name or by words", async () => {
  const options = { limits: { declarationChars: 300 } };
  const { description } = codeMode(sdk, options);
  expect(description).toContain("createInvoice, listInvoice, deleteInvoice");
  expect(description).not.toContain("declare const");
  const declared = async (query) => (await outputOf(`return findTools(${query})`, sdk, options)).match(/\w+(?=\(\))/g);
  expect(await declared('["listPayout", "createCoupon"]')).toEqual(["createCoupon", "listPayout"]);
  expect((await declared('"delete customers"'))[0]).toBe("deleteCustomer");
  expect(await outputOf('return findTools("weather")', sdk, options)).toMatch(/^Nothing matches.*deletePayout\.$/);
  expect(codeMode(sdk, { limits: { declarationChars: 30 } }).description).toContain("listInvoice, and 10 more");
});

test("a declaration that a program could not return loses its comments", async () => {
  const limits = { declarationChars: 10, outputChars: 450 };
  const found = await outputOf('return findTools("placeOrder")', shop, { limits });
  expect(found).toContain("placeOrder(args: {\naddress: Address\nlines: Line[]\n");
  expect(found).not.toContain("//");
});

test("a tool with deferLoading is only named, and instructions follow their tools", async () => {
  const rare = probe(() => 1, { name: "rare", deferLoading: true, instructions: "Mind the gap." });
  const tools = [probe(() => 1, { instructions: "Ask twice." }), rare];
  expect(codeMode(tools).description).toMatch(/probe\(\).*Ask twice\..*Tools to look up: rare\./s);
  expect(codeMode(tools).description).not.toContain("Mind the gap.");
  expect(await outputOf('return findTools("rare")', tools)).toMatch(/rare\(\).*Mind the gap\./s);
});

test("a tool with `enabled` is seen and called only in the runs that enable it", async () => {
  const wipe = probe(() => "wiped", { name: "wipeAll", enabled: ({ deps }) => deps.isAdmin });
  const runCode = codeMode([wipe, probe(() => 1)]);
  expect(runCode.description).not.toContain("wipeAll");
  const play = async (code, isAdmin) => {
    const { agent, told } = programming(runCode, code);
    await agent.run("Go.", { deps: { isAdmin } });
    return told();
  };
  const looking = 'console.log(await findTools(), await findTools("wipe"), await tools.wipeAl().catch(String))';
  expect(await play(looking, false)).not.toContain("wipeAll");
  expect(await play(looking, true)).toMatch(/The tools are: wipeAll, probe.*wipeAll\(\)/s);
  expect(await play("return tools.wipeAll()", false)).toContain("No call has run.");
  expect(await play("return tools.wipeAll()", true)).toBe("wiped");
});
