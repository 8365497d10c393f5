/** Tool options as far as the build can read them, from a doc tag or from code. */
import JSON5 from "json5";
import { kitOptionsOf, type Layer, mergeOptions } from "../../runtime/spec/merge.ts";
import { camelCase, checkOptions, type OptionPlace, PAUSE_OPTIONS } from "../../runtime/spec/options.ts";
import type { LiteralOptions } from "../../runtime/spec/spec.ts";
import type { Compiler } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import type { Diagnostic, Location } from "../result.ts";
import { type Arguments, literalAt, propertiesAt } from "../source/literals.ts";
import { locationOf } from "../source/text.ts";

/** Stands for a value that only the runtime knows. It merges as any given value does, and JSON leaves it out. */
export const COMPUTED = (): void => {};

export interface WrittenOptions {
  /** An expression is `COMPUTED`, or is absent if it would name or choose tools. */
  values: Layer;
  /** Where each option is given. */
  places: ReadonlyMap<string, Location>;
  /** The values of the options that are written in code. */
  expressions: ReadonlyMap<string, Syntax>;
  /** The entries of the option `methods`. */
  methods: ReadonlyMap<string, WrittenOptions>;
  /** Set when a spread or a variable may hold any other option. */
  open: boolean;
  /** Set for a doc tag, of which a spec stores only `storedOptions`. */
  isTag?: boolean;
  faults: Diagnostic[];
}

const NONE = new Map<never, never>();

export const NO_OPTIONS: WrittenOptions = {
  values: {},
  places: NONE,
  expressions: NONE,
  methods: NONE,
  open: false,
  faults: [],
};

export const mayGive = (options: WrittenOptions, name: string): boolean => options.open || options.places.has(name);

/** The option that makes a tool pause. An expression counts, as it may. */
export const pauseOption = ({ values }: WrittenOptions): string | undefined =>
  PAUSE_OPTIONS.find((name) => values[name]);

/** Whether the author may have thought of pausing, if only to switch it off. */
export const mayStatePause = (options: WrittenOptions): boolean => PAUSE_OPTIONS.some((name) => mayGive(options, name));

/** The values that are known without running anything. */
export const literalsOf = (values: Layer): LiteralOptions => JSON.parse(JSON.stringify(values));

function combined(layers: readonly WrittenOptions[], merge: (values: Layer[]) => Layer): WrittenOptions {
  const given = layers.filter((layer) => layer !== NO_OPTIONS);
  if (given.length < 2) return given[0] ?? NO_OPTIONS;
  return {
    values: merge(given.map(({ values }) => values)),
    places: new Map(given.flatMap(({ places }) => [...places])),
    expressions: new Map(given.flatMap(({ expressions }) => [...expressions])),
    methods: new Map(given.flatMap(({ methods }) => [...methods])),
    open: given.some(({ open }) => open),
    faults: given.flatMap(({ faults }) => faults),
  };
}

/** The layers of one tool's own options as one, the innermost first. */
export const asOwnOptions = (layers: readonly WrittenOptions[]): WrittenOptions =>
  combined(layers, (values) => values.reduce(mergeOptions));

/** The layers of a kit's options as one, the innermost first. */
export const asKitOptions = (layers: readonly WrittenOptions[]): WrittenOptions => combined(layers, kitOptionsOf);

/** Options that the spec's other fields hold, or that only the build reads. */
const SPENT = /^(name|description|docstringFormat|requireParameterDescriptions)$/;

/** What a spec keeps of a doc tag's options. */
export function storedOptions({ values }: WrittenOptions): { options?: LiteralOptions } {
  const entries = Object.entries(values).filter(([name]) => !SPENT.test(name));
  return entries.length > 0 ? { options: Object.fromEntries(entries) } : {};
}

/** One option. Its `value` is `undefined` when it is an expression. */
interface Entry {
  name: string;
  value: unknown;
  at: Location;
  expression?: Syntax;
}

const NAMES_TOOLS = /^(name|description|prefix|instructions|include|exclude|methods)$/;
const NARROWS = /^(pick|omit|fixed|describe)$/;

function checked(
  entries: readonly Entry[],
  place: OptionPlace,
  { open = false, methods = NO_OPTIONS.methods }: Partial<WrittenOptions>,
): WrittenOptions {
  const places = new Map(entries.map(({ name, at }) => [name, at]));
  const wrong = checkOptions(Object.fromEntries(entries.map(({ name, value }) => [name, value])), place);
  const faults = wrong.map(({ option, message }) =>
    diagnose("badOption", places.get(option) ?? (entries[0] as Entry).at, { message }),
  );
  const values: Record<string, unknown> = {};
  const expressions = new Map<string, Syntax>();
  for (const { name, value, at, expression } of entries) {
    if (expression) expressions.set(name, expression);
    if (wrong.some(({ option }) => option === name)) continue;
    if (value !== undefined) values[name] = value;
    else if (NARROWS.test(name)) faults.push(diagnose("computedPaths", at, { option: name }));
    else if (!NAMES_TOOLS.test(name)) values[name] = COMPUTED;
  }
  if (values.methods) values.methods = Object.fromEntries([...methods].map(([key, each]) => [key, each.values]));
  for (const each of methods.values()) faults.push(...each.faults);
  return { values, places, expressions, methods, open, faults };
}

export const unreadable = (at: Location, why: string): WrittenOptions => ({
  ...NO_OPTIONS,
  faults: [diagnose("unreadableOptions", at, { why })],
});

function optionsInJson(json: unknown, at: Location, place: OptionPlace): WrittenOptions {
  if (typeof json !== "object" || json === null || Array.isArray(json)) return unreadable(at, "not an object");
  const entries = Object.entries(json).map(([name, value]): Entry => ({ name: camelCase(name), value, at }));
  const twice = entries.find(({ name }, index) => entries.findIndex((other) => other.name === name) < index);
  if (twice) return unreadable(at, `"${twice.name}" is given twice`);
  const inner = Object.entries(place === "kit" ? Object(Reflect.get(json, "methods")) : {});
  const methods = new Map(inner.map(([key, each]) => [key, optionsInJson(each, at, "tool")]));
  return checked(entries, place, { methods });
}

/** `text` is what follows `@tool`. */
export function optionsInTag(text: string, at: Location, place: OptionPlace): WrittenOptions {
  const source = (/^\((.*)\)$/s.exec(text)?.[1] ?? text).trim();
  if (source === "") return NO_OPTIONS;
  let json: unknown;
  try {
    json = JSON5.parse(source, (_, value) => (value === Infinity ? "Infinity" : value));
  } catch (error) {
    return unreadable(at, (error as Error).message.replace(/^JSON5: | at \d+:\d+$/g, ""));
  }
  return { ...optionsInJson(json, at, place), isTag: true };
}

/** `passed` has the arguments of any constructors that the options go through. */
export function optionsInCode(
  compiler: Compiler,
  written: Syntax | undefined,
  place: OptionPlace,
  passed?: Arguments,
): WrittenOptions {
  if (!written) return NO_OPTIONS;
  const methods = new Map<string, WrittenOptions>();
  const read = (name: string, expression: Syntax): unknown => {
    // Of these two the build needs the keys, and their values may be any code.
    const inner = name === "fixed" || name === "methods" ? propertiesAt(compiler, expression, passed) : undefined;
    if (!inner || inner.open) return literalAt(compiler, expression);
    const entries = [...inner.properties].map(([key, { value }]) => {
      if (name === "methods") methods.set(key, optionsInCode(compiler, value, "tool", passed));
      const literal = name === "methods" ? {} : literalAt(compiler, value);
      return [key, literal === undefined ? COMPUTED : literal];
    });
    return Object.fromEntries(entries);
  };
  const { properties, open } = propertiesAt(compiler, written, passed);
  const entries = [...properties]
    .filter(([, { value }]) => compiler.kind(value) !== "Identifier" || value.text !== "undefined")
    .map(
      ([name, { key, value }]): Entry => ({ name, value: read(name, value), at: locationOf(key), expression: value }),
    );
  return checked(entries, place, { open, methods });
}

/** The options of one `@tool`. */
export interface Mark {
  /** From the doc tag. These are stored in the spec. */
  tag: WrittenOptions;
  /** From the decorator. The runtime evaluates these. */
  decorated: WrittenOptions;
  /** Both together. */
  options: WrittenOptions;
  decorator: Syntax | undefined;
}
