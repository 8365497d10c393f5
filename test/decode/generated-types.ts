/** Random TypeScript types, each with a source of JSON values that fit it. */
import fc from "fast-check";

export interface Sample {
  text: string;
  values: fc.Arbitrary<unknown>;
}

export const PRELUDE = `import { type Int, schemaOf } from "toolwright";
/** @minimum 1 @exclusiveMaximum 10 */ type Digit = Int;
/** @multipleOf 5 @maximum 20 @exclusiveMinimum 0 */ type Fives = number;
/** @minLength 2 @maxLength 3 */ type Short = string;
/** @pattern ^[a-c]+$ */ type Abc = string;
/** @format email */ type Email = string;
/** @minItems 1 @maxItems 2 @uniqueItems */ type Few = (number | string)[];
type Tree = string | { children: Tree[] };
enum Wing { North = "north", South = "south" }
`;

const oneOf = (text: string, ...values: unknown[]): Sample => ({ text, values: fc.constantFrom(...values) });

/** A key that could pollute, and numbers that may have been rounded. */
const ALWAYS_REFUSED = /__proto__|\de\+|(?<![.\d])\d{16}/;

const LEAVES = [
  { text: "string", values: fc.string({ maxLength: 4 }) },
  { text: "unknown", values: fc.jsonValue({ maxDepth: 1 }).filter((it) => !ALWAYS_REFUSED.test(JSON.stringify(it))) },
  oneOf("number", 0, -1.5, 1e21),
  oneOf("Int", 0, 7, -3),
  oneOf("boolean", true, false),
  oneOf("null", null),
  oneOf('"on"', "on"),
  oneOf("2", 2),
  oneOf("Wing", "north", "south"),
  oneOf("Digit", 1, 9),
  oneOf("Fives", 5, 20),
  oneOf("Short", "ab", "🍵🍵🍵"),
  oneOf("Abc", "a", "cab"),
  oneOf("Email", "tea@example.com"),
  oneOf("Few", [1], [1, "1"]),
  oneOf("Tree", "leaf", { children: [{ children: ["leaf"] }] }),
  oneOf(`\`id-\${number}\``, "id-1", "id--2.5"),
  oneOf("Date", "2028-02-29T10:00:00Z", "2028-02-29T10:00:00.5+01:00"),
  oneOf("bigint", "9007199254740993", "-1"),
  oneOf("URL", "https://example.com/a?b"),
  oneOf("Set<Digit>", [], [1, 2]),
];

function objectOf(fields: [key: string, field: Sample, optional: boolean][]): Sample {
  const requiredKeys = fields.filter(([, , optional]) => !optional).map(([key]) => key);
  return {
    text: `{ ${fields.map(([key, { text }, optional]) => `${key}${optional ? "?" : ""}: ${text}`).join("; ")} }`,
    values: fc.record(Object.fromEntries(fields.map(([key, { values }]) => [key, values])), { requiredKeys }),
  };
}

const unionOf = (members: Sample[]): Sample => ({
  text: `(${members.map(({ text }) => text).join(" | ")})`,
  values: fc.oneof(...members.map(({ values }) => values)),
});

const dictionary = (text: string, { values }: Sample): Sample => ({
  text,
  values: fc.dictionary(fc.constantFrom("a", "b c", "0"), values),
});

export const types = fc.letrec<{ type: Sample; object: Sample }>((tie) => ({
  object: fc
    .uniqueArray(fc.tuple(fc.constantFrom("a", "b", "c", "length"), tie("type"), fc.boolean()), {
      minLength: 1,
      selector: ([key]) => key,
    })
    .map(objectOf),
  type: fc.oneof(
    { maxDepth: 3 },
    { weight: 3, arbitrary: fc.constantFrom(...LEAVES) },
    tie("object"),
    tie("object").map(({ text, values }) => ({ text: `Partial<${text}>`, values })),
    tie("type").map(({ text, values }) => ({ text: `Array<${text}>`, values: fc.array(values, { maxLength: 3 }) })),
    tie("type").map((item) => dictionary(`Record<string, ${item.text}>`, item)),
    tie("type").map((item) => dictionary(`Map<string, ${item.text}>`, item)),
    fc.array(tie("type"), { minLength: 2, maxLength: 3 }).map(unionOf),
    fc.array(tie("type"), { minLength: 1, maxLength: 3 }).map((items) => ({
      text: `[${items.map(({ text }) => text)}]`,
      values: fc.tuple(...items.map(({ values }) => values)),
    })),
    fc
      .array(tie("type"), { minLength: 2, maxLength: 3 })
      .map((members) =>
        members.map((member, tag) =>
          objectOf([
            ["by", oneOf(`"t${tag}"`, `t${tag}`), false],
            ["a", member, false],
          ]),
        ),
      )
      .map(unionOf),
  ),
})).type;

const STRAYS = [null, true, 0, 2.5, 10, 25, "", "5", "abcd", "ON", "2027-02-30T00:00:00Z", [], [1, 1], {}, { z: 1 }];

/** `value` with one place replaced, removed or added. */
export function mutations(value: unknown): fc.Arbitrary<unknown> {
  const stray = fc.constantFrom(...STRAYS);
  if (typeof value !== "object" || value === null) return stray;
  const entries = Object.entries(value);
  const rebuild = (list: unknown[][]) => (Array.isArray(value) ? list.map(([, it]) => it) : Object.fromEntries(list));
  return fc.oneof(
    stray.map((extra) => rebuild([...entries, ["z", extra]])),
    fc.constant(rebuild(entries.slice(1))),
    ...entries.map(([key, member], at) => mutations(member).map((it) => rebuild(entries.with(at, [key, it])))),
  );
}
