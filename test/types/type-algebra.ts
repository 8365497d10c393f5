/** Random types made of intersections, unions, and utility, mapped and conditional types, and values for a schema. */
import fc from "fast-check";
import type { JsonSchema } from "../../runtime/spec/spec.ts";

/** None gives a required `T | undefined`, which is offered as optional on purpose. */
export const OPERATORS = `
interface List<T> extends Array<T> {}
type Take<T, K> = Pick<T, Extract<keyof T, K>>;
type Rekey<T> = { [K in keyof T & string]: Exclude<T[K], undefined> };
type Lists<T> = { [K in keyof T]: T[K][] };
type Without<T, V> = { [K in keyof T as T[K] extends V ? never : K]: T[K] };
type Merge<A, B> = Omit<A, keyof B> & B;
type Unwrap<T> = T extends readonly (infer Item)[] ? Item : T;
type Box<T> = T extends string ? { a: T } : T extends number ? [T] : T;
type Copy<L> = L extends [infer Head, ...infer Rest] ? [Head, ...Copy<Rest>] : [];
type Values<T> = Exclude<T[keyof T], undefined>;
`.replaceAll("\n", " ");

const KEYS = ["a", "b", "c"];
const LEAVES = ["string", "number", "boolean", "null", '"x"', '"y"', "1", "object", "string[]"];
const ONE = ["Partial", "Required", "Readonly", "NonNullable", "Unwrap", "Box", "Copy", "Array", "List"];
const ON_OBJECTS = ["Partial", "Required", "Readonly", "Rekey", "Lists", "Values"];

export const types = fc.letrec<Record<"type" | "union" | "literal" | "object", string>>((tie) => {
  const pair = (name: "type" | "union" | "object") => fc.tuple(tie(name), tie(name));
  const applied = (names: string[], to: "type" | "object") =>
    fc.tuple(fc.constantFrom(...names), tie(to)).map(([name, type]) => `${name}<${type}>`);
  const field = fc.tuple(fc.constantFrom(...KEYS), fc.constantFrom("", "", "?"), tie("type"));
  return {
    union: pair("type").map(([a, b]) => `(${a} | ${b})`),
    literal: fc
      .uniqueArray(field, { minLength: 1, selector: ([key]) => key })
      .map((fields) => `{ ${fields.map(([key, mark, type]) => `${key}${mark}: ${type}`).join("; ")} }`),
    object: fc.oneof(
      { maxDepth: 3, depthIdentifier: "type" },
      { weight: 3, arbitrary: tie("literal") },
      { weight: 2, arbitrary: pair("object").map(([a, b]) => `(${a} & ${b})`) },
      fc.tuple(tie("object"), tie("type")).map(([a, b]) => `(${a} & Record<string, ${b}>)`),
      tie("object").map((type) => `(object & ${type})`),
      pair("object").map(([a, b]) => `(${a} | ${b})`),
      fc.tuple(tie("literal"), tie("object")).map(([a, b]) => `Merge<${a}, ${b}>`),
      applied(ON_OBJECTS.slice(0, -1), "object"),
      fc
        .tuple(fc.constantFrom("Omit", "Take"), tie("object"), fc.constantFrom(...KEYS))
        .map(([name, type, key]) => `${name}<${type}, "${key}">`),
      tie("object").map((type) => `Without<${type}, string>`),
    ),
    type: fc.oneof(
      { maxDepth: 3, depthIdentifier: "type" },
      { weight: 2, arbitrary: fc.constantFrom(...LEAVES) },
      { weight: 4, arbitrary: tie("object") },
      { weight: 2, arbitrary: tie("union") },
      pair("union").map(([a, b]) => `(${a} & ${b})`),
      applied(ONE, "type"),
      applied(ON_OBJECTS, "object"),
      pair("type").map(([a, b]) => `[${a}, ${b}?]`),
      pair("type").map(([a, b]) => `(${a}[] & [${b}, ...${a}[]])`),
      tie("type").map((type) => `Record<string, ${type}>`),
      fc
        .tuple(fc.constantFrom("Exclude", "Extract"), tie("union"), fc.constantFrom(...LEAVES))
        .map(([name, type, other]) => `${name}<${type}, ${other}>`),
    ),
  };
}).type;

const STRAYS = fc.constantFrom<unknown>("x", "z", 1, 2.5, true, null, [], ["x"], [1], {}, { a: "x" }, { b: 1 });

/** Values that mostly fit `schema`. The decoder says which do. */
export function valuesFor(schema: JsonSchema, root = schema): fc.Arbitrary<unknown> {
  const inner = (each: JsonSchema | undefined) => (each ? valuesFor(each, root) : STRAYS);
  if (schema.$ref) return inner(root.$defs?.[schema.$ref.replace("#/$defs/", "")]);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(inner));
  if (schema.const !== undefined || schema.enum) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  const ofType = (type: string | undefined): fc.Arbitrary<unknown> => {
    if (type === "array") {
      const first = fc.tuple(...(schema.prefixItems ?? []).map(inner));
      const rest = fc.array(inner(schema.items), { maxLength: schema.maxItems === undefined ? 2 : 0 });
      return fc.tuple(first, rest).map((parts) => parts.flat());
    }
    if (type !== "object")
      return { string: fc.constant("z"), number: fc.constant(2.5), null: fc.constant(null) }[type] ?? STRAYS;
    const properties = Object.entries(schema.properties ?? {}).map(([key, each]) => [key, inner(each)]);
    const named = fc.record(Object.fromEntries(properties), { requiredKeys: schema.required ?? [] });
    if (schema.additionalProperties === false) return named;
    const others = fc.dictionary(fc.constantFrom(...KEYS), inner(schema.additionalProperties));
    return fc.tuple(others, named).map((parts) => Object.assign({}, ...parts));
  };
  return fc.oneof(...[schema.type].flat().map(ofType));
}
