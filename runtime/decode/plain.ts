/** A schema without its `anyOf` and `$ref`: one value's type, members and constraints. */
import type { Json, JsonSchema } from "../spec/spec.ts";
import { arrayDecoder, objectDecoder } from "./containers.ts";
import { ANY, ARRAY, fingerprint, kindOf, NUMBER, OBJECT, STRING, TYPES } from "./kinds.ts";
import { EXACT_NUMBER, mayBeRounded } from "./numbers.ts";
import { repairer } from "./repair.ts";
import { literalsOf, type Rule, rulesOf } from "./rules.ts";
import { type Compile, type Decode, LIMITS, miss, type Reader, refuse } from "./walk.ts";

/** The first `most` of `items`, and how many are left out. */
export const listOf = (items: readonly string[], most = 50): string =>
  items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");

function describe(schema: JsonSchema, nouns: string[], rules: Rule[], literals: Json[] | undefined): string {
  if (literals) return (literals.length > 1 ? "one of " : "") + listOf(literals.map((it) => JSON.stringify(it)));
  const details = rules.map((rule) => rule.words).filter(Boolean);
  if (schema.required?.length) details.push(`with ${listOf(schema.required, 10)}`);
  const [first = "any value", ...others] = nouns;
  return [details.length > 0 ? `${first} (${details.join(", ")})` : first, ...others].join(" or ");
}

export function plainReader(schema: JsonSchema, pointer: string, compile: Compile): Reader {
  const types = [schema.type ?? []].flat().flatMap((type) => (TYPES[type] ? [TYPES[type]] : []));
  const literals = literalsOf(schema);
  const rules = rulesOf(schema);
  const kinds =
    (types.reduce((all, [kind]) => all | kind, 0) || ANY) &
    (literals?.reduce((all: number, it) => all | kindOf(it), 0) ?? ANY);
  const nouns = types.map(([, noun]) => noun);
  const expected = describe(schema, nouns, rules, literals);
  const allowed = literals && new Set<unknown>(literals);
  const compound = literals && kinds & (ARRAY | OBJECT) ? new Set(literals.map(fingerprint)) : undefined;
  const isInteger = [schema.type].flat().includes("integer");
  // Members are compiled when a value first has them, which ends the recursion of `{}` and of `$ref`.
  let array: Decode | undefined;
  let object: Decode | undefined;

  const decode: Decode = (given, walk) => {
    const kind = kindOf(given);
    if ((kind & kinds) === 0) return repair(given, walk);
    let value = given;
    let sound = true;
    if (kind & (ARRAY | OBJECT)) {
      const before = walk.misses.length;
      if (kind === ARRAY) array ??= arrayDecoder(schema, pointer, compile);
      else object ??= objectDecoder(schema, pointer, compile);
      value = ((kind === ARRAY ? array : object) as Decode)(given, walk);
      sound = walk.misses.length === before;
      if (sound && compound?.has(fingerprint(value)) === false) return miss(walk, expected, given);
    } else if (kind === STRING && (given as string).length > LIMITS.characters) {
      refuse("characters", "characters in a string");
    } else if (allowed) {
      if (!allowed.has(given)) return repair(given, walk);
    } else if (kind === NUMBER && mayBeRounded(given as number, isInteger)) {
      return miss(walk, EXACT_NUMBER, given);
    }
    for (let index = 0; index < rules.length; index++) {
      const rule = rules[index] as Rule;
      // A list with faulty items can still be judged by its length, and an object by its keys.
      const judged = sound ? value : kind === ARRAY ? [...(value as []).keys()] : given;
      if (rule.kind === kind && !rule.accepts(judged as never, walk)) return miss(walk, expected, given);
    }
    return value;
  };
  const repair = repairer(decode, expected, literals ?? [], false);
  return { decode, kinds, expected, takesAnyText: (kinds & STRING) !== 0 && !literals && rules.length === 0 };
}
