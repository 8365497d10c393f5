/** Tool options as far as the build can read them, from a doc tag or from code. */
import JSON5 from "json5";
import {
  camelCase,
  checkOptions,
  type LiteralOptions,
  type OptionPlace,
  PAUSE_OPTIONS,
} from "../../runtime/spec/options.ts";
import type { Compiler } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { literalAt } from "../source/literals.ts";
import { constantValue, declarationsNamedBy, unwrap } from "../source/nodes.ts";
import { locationOf } from "../source/text.ts";
import type { Diagnostic, Location } from "../result.ts";

export interface WrittenOptions {
  values: LiteralOptions;
  /** Where each option is given. One that is not in `values` is an expression. */
  places: ReadonlyMap<string, Location>;
  /** Set when a spread or a variable may hold any other option. */
  open: boolean;
  faults: Diagnostic[];
}

export const NO_OPTIONS: WrittenOptions = { values: {}, places: new Map(), open: false, faults: [] };

export const mayGive = (options: WrittenOptions, name: string): boolean => options.open || options.places.has(name);

/** The option that makes a tool pause. An expression counts, as it may. */
export const pauseOption = ({ values, places }: WrittenOptions): string | undefined =>
  PAUSE_OPTIONS.find((name) => places.has(name) && values[name] !== false);

/** Whether the author has thought of pausing, if only to switch it off. */
export const statesPause = (options: WrittenOptions): boolean => PAUSE_OPTIONS.some((name) => mayGive(options, name));

export function mergeOptions(under: WrittenOptions, over: WrittenOptions): WrittenOptions {
  if (under === NO_OPTIONS || over === NO_OPTIONS) return under === NO_OPTIONS ? over : under;
  const kept = Object.entries(under.values).filter(([name]) => !over.places.has(name));
  return {
    values: { ...Object.fromEntries(kept), ...over.values },
    places: new Map([...under.places, ...over.places]),
    open: under.open || over.open,
    faults: [...under.faults, ...over.faults],
  };
}

function checked(entries: [string, unknown, Location][], open: boolean, place: OptionPlace): WrittenOptions {
  const places = new Map(entries.map(([name, , at]) => [name, at]));
  const faults = checkOptions(Object.fromEntries(entries), place).map(({ option, message }) =>
    diagnose("badOption", places.get(option) ?? (entries[0]?.[2] as Location), { message }),
  );
  return { values: Object.fromEntries(entries.filter(([, value]) => value !== undefined)), places, open, faults };
}

export const unreadable = (at: Location, why: string): WrittenOptions => ({
  ...NO_OPTIONS,
  faults: [diagnose("unreadableOptions", at, { why })],
});

/** `text` is what follows `@tool`. */
export function optionsInTag(text: string, at: Location, place: OptionPlace): WrittenOptions {
  const source = (/^\((.*)\)$/s.exec(text)?.[1] ?? text).trim();
  if (source === "") return NO_OPTIONS;
  let parsed: unknown;
  try {
    parsed = JSON5.parse(source, (_, value) => (value === Infinity ? "Infinity" : value));
  } catch (error) {
    return unreadable(at, (error as Error).message.replace(/^JSON5: | at \d+:\d+$/g, ""));
  }
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed)) return unreadable(at, "not an object");
  const entries = Object.entries(parsed).map(([name, value]): [string, unknown, Location] => [
    camelCase(name),
    value,
    at,
  ]);
  const twice = entries.find(([name], index) => entries.findIndex(([other]) => other === name) < index);
  return twice ? unreadable(at, `"${twice[0]}" is given twice`) : checked(entries, false, place);
}

export function optionsInCode(compiler: Compiler, written: Syntax | undefined, place: OptionPlace): WrittenOptions {
  if (!written) return NO_OPTIONS;
  const entries = new Map<string, [string, unknown, Location]>();
  const seen = new Set<Syntax>();
  let open = false;
  const add = (expression: Syntax): void => {
    const node = unwrap(compiler, expression);
    const constant = constantValue(compiler, declarationsNamedBy(compiler, node)[0]);
    if (seen.has(node) || !seen.add(node)) return;
    if (constant) add(constant);
    else if (compiler.kind(node) !== "ObjectLiteralExpression") open = true;
    for (const property of listOf(node.properties)) {
      const name = property.name?.text;
      const value = compiler.kind(property) === "ShorthandPropertyAssignment" ? property.name : property.initializer;
      if (name !== undefined) {
        entries.set(name, [name, value && literalAt(compiler, value), locationOf(property.name as Syntax)]);
      } else if (compiler.kind(property) === "SpreadAssignment") add(property.expression as Syntax);
      else open = true;
    }
  };
  add(written);
  return checked([...entries.values()], open, place);
}
