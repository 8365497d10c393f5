/** Turns a shape into closures: follows references, flattens unions and attaches revivals. */
import type { JsonSchema, Shape } from "../spec/spec.ts";
import { childPointer } from "./containers.ts";
import { ARRAY, kindOf, OBJECT, OTHER } from "./kinds.ts";
import { plainReader } from "./plain.ts";
import { revivingReader } from "./revive.ts";
import { literalsOf } from "./rules.ts";
import { type Branch, unionReader } from "./union.ts";
import type { Compile, Place, Reader } from "./walk.ts";

const NO_DEMAND = /^(anyOf|description|title|default|examples|\$.*)$/;

const isChoice = (schema: JsonSchema): boolean => !!(schema.anyOf || schema.$ref);
const hasDemands = (schema: JsonSchema): boolean => !Object.keys(schema).every((keyword) => NO_DEMAND.test(keyword));

/** Keywords beside `anyOf` or `$ref` hold as well. They judge what a text was repaired to, not the text. */
function both(choice: Reader, beside: Reader): Reader {
  return {
    kinds: choice.kinds,
    expected: choice.expected,
    decode(given, walk) {
      const before = walk.misses.length;
      const value = choice.decode(given, walk);
      if (walk.misses.length > before) return value;
      beside.decode(typeof given === "string" && kindOf(value) !== OTHER ? value : given, walk);
      return value;
    },
  };
}

export function compileShape({ schema: root, revive = {} }: Shape): Reader {
  const readers = new Map<string, Reader>();
  const anything: Reader = plainReader({}, "any", () => anything);

  /** A reference that leads out of the schema, as one from elsewhere may, allows any value. */
  function resolve(reference: string): Place {
    const pointer = /^#(\/|$)/.test(reference) ? decodeURIComponent(reference.slice(1)) : "/";
    let target: unknown = root;
    for (const step of pointer.split("/").slice(1)) {
      target = (target as Record<string, unknown> | undefined)?.[step.replaceAll("~1", "/").replaceAll("~0", "~")];
    }
    return [target ?? {}, pointer];
  }

  function choicesOf([schema, pointer]: Place, seen: Set<string>): Place[] {
    const choices = schema.anyOf?.map((it, index): Place => [it, `${pointer}/anyOf/${index}`]);
    return (choices ?? [resolve(schema.$ref as string)]).flatMap((place) => {
      if (seen.has(place[1])) return [];
      seen.add(place[1]);
      return isChoice(place[0]) && !hasDemands(place[0]) && !revive[place[1]] ? choicesOf(place, seen) : [place];
    });
  }

  function toBranch([schema, pointer]: Place): Branch {
    const tagsAt: Branch["tagsAt"] = (key) => {
      const tags = schema.required?.includes(key) ? literalsOf(schema.properties?.[key] ?? {}) : undefined;
      const simple = tags?.every((tag) => !(kindOf(tag) & (ARRAY | OBJECT))) && !revive[childPointer(pointer, key)];
      return simple ? tags : undefined;
    };
    return { ...compile(schema, pointer), schema, tagsAt };
  }

  function choiceReader(...place: Place): Reader {
    // Where a string is allowed as it is, it is not turned into a date or a number.
    const places = choicesOf(place, new Set([place[1]])).sort((a, b) => +!!revive[a[1]] - +!!revive[b[1]]);
    const choice = places.length === 1 ? compile(...(places[0] as Place)) : unionReader(places.map(toBranch), compile);
    return hasDemands(place[0]) ? both(choice, plainReader(...place, compile)) : choice;
  }

  const compile: Compile = (schema, pointer) => {
    if (!schema) return unionReader([], compile);
    let reader = readers.get(pointer);
    if (reader) return reader;
    if (isChoice(schema)) reader = choiceReader(schema, pointer);
    else reader = hasDemands(schema) ? plainReader(schema, pointer, compile) : anything;
    const revival = revive[pointer];
    if (revival) reader = revivingReader(reader, revival);
    readers.set(pointer, reader);
    return reader;
  };
  return compile(root, "");
}
