/** Arrays and objects. Both are always copied, so that a tool cannot alter the conversation that holds its input. */
import { escapePointer, type JsonSchema } from "../spec/spec.ts";
import { attempt, type Compile, count, type Decode, LIMITS, locate, miss, type Reader } from "./walk.ts";

export const childPointer = (pointer: string, key: string): string => `${pointer}/properties/${escapePointer(key)}`;

export function arrayDecoder(schema: JsonSchema, pointer: string, compile: Compile): Decode {
  const first = (schema.prefixItems ?? []).map((it, index) => compile(it, `${pointer}/prefixItems/${index}`).decode);
  const rest = compile(schema.items ?? {}, `${pointer}/items`).decode;
  return (value, walk) => {
    walk.depth++;
    count(walk, (value as unknown[]).length);
    const list = (value as unknown[]).slice();
    for (let index = 0; index < list.length; index++) {
      const before = walk.misses.length;
      list[index] = (index < first.length ? (first[index] as Decode) : rest)(list[index], walk);
      if (walk.misses.length > before && locate(walk, before, index)) break;
    }
    walk.depth--;
    return list;
  };
}

interface Field extends Pick<Reader, "decode" | "expected" | "takesAnyText"> {
  key: string;
  required: boolean;
}

export function objectDecoder(schema: JsonSchema, pointer: string, compile: Compile): Decode {
  const { properties = {}, additionalProperties = {}, propertyNames } = schema;
  const required = new Set(schema.required);
  // Schemas from elsewhere can allow keys by `patternProperties`, which is left for their owner to check.
  const others = "patternProperties" in schema ? {} : additionalProperties;
  const other = compile(others as JsonSchema, `${pointer}/additionalProperties`);
  const name = propertyNames && compile(propertyNames, `${pointer}/propertyNames`);
  const keys = [...new Set([...Object.keys(properties), ...required])];
  const fields = keys.map((key): Field => {
    const declared = Object.hasOwn(properties, key);
    const {
      decode,
      expected,
      takesAnyText = false,
    } = declared ? compile(properties[key] as JsonSchema, childPointer(pointer, key)) : other;
    return { key, decode, expected, takesAnyText: takesAnyText && declared && !name, required: required.has(key) };
  });
  const byKey = new Map(fields.map((field) => [field.key, field]));

  return (value, walk) => {
    const object: Record<string, unknown> = { ...(value as object) };
    let position = 0;
    let missing = required.size;
    walk.depth++;
    for (const key in object) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 makes this form free inside a for-in
      if (!Object.prototype.hasOwnProperty.call(object, key)) continue;
      const given = object[key];
      // Models mostly write keys in the schema's order, which saves the look-up.
      let field = fields[position++];
      if (field === undefined || field.key !== key) field = byKey.get(key);
      if (field?.takesAnyText && typeof given === "string" && given.length <= LIMITS.characters) {
        if (field.required) missing--;
        count(walk, 1);
        continue;
      }
      const before = walk.misses.length;
      count(walk, 1);
      if (given === undefined) {
        delete object[key];
      } else if (field === undefined && (!others || key === "__proto__")) {
        miss(walk, "", given, [key, others ? [] : keys]);
      } else if (name && attempt(name.decode, key, walk, "none").misses.length > 0) {
        miss(walk, `a key that is ${name.expected}`, key);
      } else {
        const decoded = (field ?? other).decode(given, walk);
        if (field?.required) missing--;
        if (given === null && walk.misses.length > before && walk.repair === "all" && field?.required === false) {
          walk.misses.length = before;
          delete object[key];
        } else if (decoded !== given) object[key] = decoded ?? null;
      }
      if (walk.misses.length > before && locate(walk, before, key)) {
        missing = 0;
        break;
      }
    }
    walk.depth--;
    if (missing === 0) return object;
    for (const { key, expected } of fields) {
      if (!required.has(key) || Object.hasOwn(object, key)) continue;
      miss(walk, expected, undefined);
      if (locate(walk, walk.misses.length - 1, key)) break;
    }
    return object;
  };
}
