/** The data that the build emits and the runtime reads. Published packages store it, so it is versioned. */
import type { OptionName } from "./options.ts";

/** Version 2 added `returns`, `void`, `names`, `examples` and shared `$defs`. Version 1 is read as it is. */
export const SPEC_VERSION = 2;

/**
 * Names for `Symbol.for`, so that emitted code needs no import and two copies of toolwright agree. Specs are attached
 * as JSON text in own, non-enumerable properties: text loads faster than a literal, and `Object.assign` leaves it behind.
 */
export const KEYS = {
  /** On a function: its `ToolSpec`, or a `Refusal`. */
  tool: "toolwright.tool",
  /** On a class's prototype or an object literal: its `KitSpec`, or a `Refusal`. */
  kit: "toolwright.kit",
  /** On a class's prototype: the evaluated arguments of its `@tool({...})` decorators, by method name. Not JSON. */
  decorators: "toolwright.decorators",
  /**
   * On the envelope `{ [site]: json, target }` that replaces an unmarked value written in `tool(...)` or a tool list.
   * The JSON is a `ToolSpec`, `KitSpec` or `Refusal` for `target`. What `target` carries itself wins, unless the site
   * narrows it. For a method taken from an object, `owner` and `method` stand in place of `target`.
   */
  site: "toolwright.site",
  /** On `globalThis`, once a tool has been called: the checks that a function which pauses begins with. */
  guard: "toolwright.guard",
  /** On `globalThis`: `true` once the program has loaded a function that pauses. */
  pauses: "toolwright.pauses",
} as const;

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export type JsonType = "string" | "number" | "integer" | "boolean" | "null" | "array" | "object";

/** The part of JSON Schema 2020-12 that the build emits. `{}` allows any value. */
export interface JsonSchema {
  /** A list is only ever one type and `"null"`; other unions use `anyOf`. */
  type?: JsonType | JsonType[];
  description?: string;
  const?: Json;
  enum?: Json[];
  anyOf?: JsonSchema[];
  /** Always `#/$defs/Name`, with the definitions at the root. For types that recur or repeat. */
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: false | JsonSchema;
  propertyNames?: JsonSchema;
  minProperties?: number;
  maxProperties?: number;
  prefixItems?: JsonSchema[];
  items?: JsonSchema;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  format?: string;
  contentEncoding?: "base64";
  default?: Json;
  examples?: Json[];
}

/**
 * A value that travels as JSON and arrives as the real thing: `date` from a date-time string, `bigint` from a string of
 * digits, `url` from a uri string, `bytes` from base64, `set` from an array, `map` from an object or an array of pairs.
 */
export type Revival = "date" | "bigint" | "url" | "bytes" | "set" | "map";

/** A schema and its revivals: all that the decoder needs. */
export interface Shape {
  schema: JsonSchema;
  /** By JSON Pointer into `schema`, such as `/properties/at/anyOf/0`. The schema itself has no private keywords. */
  revive?: Record<string, Revival>;
  /** By JSON Pointer into `schema`: the names of the interfaces, aliases and classes that stand there. */
  names?: Record<string, string>;
}

/**
 * The JSON form of what a call gives. An object with `additionalProperties: false` is closed: the runtime sends only
 * its `properties`. The build closes the objects of a written return type, and class instances under an inferred one.
 */
export type Returns = Omit<Shape, "revive">;

/** A key as one step of a pointer in `revive`. */
export const escapePointer = (key: string): string =>
  /[~/]/.test(key) ? key.replaceAll("~", "~0").replaceAll("/", "~1") : key;

/** What the build passes to `schemaOf<T>()`. Its root can be of any type. */
export interface TypeSpec extends Shape {
  v: typeof SPEC_VERSION;
}

/**
 * Where one parameter's value comes from: the property of that name, the items of a property (`rest`), an object of the
 * listed properties (`pick`) or of all of them (`all`), or the runtime (`inject`). One that is left out has the name `""`.
 */
export type ParameterSource =
  string | { rest: string } | { pick: string[] } | { all: true } | { inject: "context" | "signal" };

/** The way to a value of the option `fixed`: property names, and `null` before the items of a list. */
export type FixedSteps = (string | null)[];

export interface ToolSpec extends TypeSpec {
  name: string;
  /** Empty only when the `description` option is an expression, which the build cannot read. */
  description: string;
  /** In the order of the function's parameters, without `this`. */
  parameters: ParameterSource[];
  /** A hash of the package and the file that declare the function. It tells equal code apart in a shared cache. */
  origin: string;
  /** A hash of the text of that file, so that a shared cache misses once the file changes. */
  source?: string;
  /** What `narrowingOf` gave for the options that `schema` was narrowed by. */
  narrowed?: string;
  /** For each path of the option `fixed`. */
  fixed?: Record<string, FixedSteps>;
  /** Set on a method that the build could put no check in. If it pauses, the runtime guards it on its object. */
  unchecked?: true;
  /** From the doc tag, in camelCase. `name`, `description` and the options that only the build reads are left out. */
  options?: LiteralOptions;
  /** Set when the function's `ToolContext` declares `deps` that a run must supply. */
  deps?: true;
  /** Set when the function is not declared at the top of a module, so that its source does not tell what it does. */
  closure?: true;
  /** Absent when the return type says nothing, as `unknown` does, and when `void` is set. */
  returns?: Returns;
  /** For a generator that also returns a value: what it yields. */
  yields?: Returns;
  /** The optional properties whose default only the function can work out. A nested one's keys are joined by dots. */
  computed?: string[];
  /** A hash of the code of those defaults. */
  defaults?: string;
  /** Set when the function returns nothing. */
  void?: true;
  /** Each `@example` that is a whole input. */
  examples?: Record<string, Json>[];
}

/**
 * The tools of a class or an object. A class holds only what it adds: the runtime walks the prototype chain, and the
 * nearest entry for a method wins. Methods are looked up on the instance, so arrow-function members work.
 */
export interface KitSpec {
  v: typeof SPEC_VERSION;
  /** The class's name, for messages. */
  kit: string;
  /** By method name, in the order written. A `Refusal` throws when `include` and `exclude` leave it selected. */
  methods: Record<string, ToolSpec | Refusal>;
  /** Public methods of a plain class that has marked ones too. Without `include`, their presence is an error. */
  unmarked?: string[];
  /** From the `@tool({...})` in the class's doc comment. */
  options?: LiteralOptions;
}

/** Stands where a spec would be, for code that must not run as a tool. The runtime throws its text. */
export interface Refusal {
  v: typeof SPEC_VERSION;
  error: string;
}

/** Options as a doc tag can hold them. */
export type LiteralOptions = Partial<Record<OptionName, Json>>;
