/** The TypeScript declarations of a program's tools. Each named type is declared once, however many tools use it. */
import type { AnySchema } from "../../spec/map-schema.ts";
import { userFields, withoutFields } from "../../spec/model-view.ts";
import type { JsonSchema, Shape } from "../../spec/spec.ts";
import type { ToolDefinition } from "../../tools/definition.ts";
import { commented, commentLines, dropComments, finishComments, noteOn, withoutComments } from "./comments.ts";
import { isNullable, type Namer, printKey, TypePrinter } from "./types.ts";

/** The named types of all tools. Different types of one name get a number. */
class Aliases {
  /** Each body by its name. The declarations themselves need `Promise`. */
  readonly #declared = new Map<string, string>([["Promise", ""]]);
  readonly #notes = new Map<string, string>();
  /** By a type's wanted name and its content. */
  readonly #names = new Map<string, string>();

  /** A result's type has none of the rules that an argument's has, so it shares an argument's type of the same shape. */
  find(wanted: string, content: string, isResult: boolean): string | undefined {
    const key = `${wanted} ${content}`;
    return this.#names.get(key) ?? (isResult ? this.#names.get(`~${withoutComments(key)}`) : undefined);
  }

  remember(wanted: string, content: string, isResult: boolean, name: string): void {
    const key = `${wanted} ${content}`;
    this.#names.set(key, name);
    if (!isResult) this.#names.set(`~${withoutComments(key)}`, name);
  }

  reserve(wanted: string): string {
    // No keyword starts with a capital.
    const legal = wanted.replace(/\W|^_+/g, "").replace(/^(?![a-z])/i, "T");
    const base = legal.replace(/(?:^|_)([a-z])/g, (_, first) => first.toUpperCase());
    let name = base;
    for (let number = 2; this.#declared.has(name); number++) name = `${base}${number}`;
    this.#declared.set(name, "");
    return name;
  }

  declare(name: string, body: string): void {
    this.#declared.set(name, body);
  }

  /** The type among `names` that is `body`. */
  withBody(body: string, names: Iterable<string>): string | undefined {
    return [...names].find((name) => this.#declared.get(name) === body);
  }

  /** Not every use of a type knows its comment. The first that does gives it. */
  annotate(name: string, note: string): void {
    if (!this.#notes.get(name)) this.#notes.set(name, note);
  }

  lines(): string[] {
    const types = [...this.#declared].filter(([, body]) => body);
    return types.map(([name, body]) => commented(`type ${name} = ${body}`, this.#notes.get(name) ?? ""));
  }
}

/** What a JSON Pointer such as `/$defs/Order` leads to. */
function follow(root: object, pointer: string): AnySchema | undefined {
  let found: unknown = root;
  for (const step of pointer.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    found = Object.hasOwn(Object(found), key) ? Object(found)[key] : undefined;
  }
  return typeof found === "object" && found !== null ? (found as AnySchema) : undefined;
}

/** The names within one schema. */
class Scope implements Namer {
  readonly #printer = new TypePrinter(this);
  readonly #aliases: Aliases;
  readonly #root: JsonSchema;
  readonly #isResult: boolean;
  readonly #wanted = new Map<unknown, string>();
  /** The named schemas whose description may be that of a property, and so stays there. */
  readonly #properties = new Set<unknown>();
  readonly #given = new Map<AnySchema, string>();
  readonly #outlines = new Map<AnySchema, { text: string; targets: AnySchema[] }>();

  constructor(aliases: Aliases, { schema, names = {} }: Shape, isResult: boolean) {
    this.#aliases = aliases;
    this.#root = schema;
    this.#isResult = isResult;
    for (const [pointer, name] of Object.entries(names)) {
      const named = follow(schema, pointer);
      if (named) this.#wanted.set(named, name);
      if (/\/properties\/[^/]*$/.test(pointer)) this.#properties.add(named);
    }
  }

  readonly isNamed = (schema: unknown): boolean => this.#wanted.has(schema);

  /** A recursive type is laid open at the root of a schema, and gets its name back here. */
  printRoot(): string {
    const type = this.#printer.print(this.#root);
    return this.#aliases.withBody(type, this.#given.values()) ?? type;
  }

  nameOf(schema: AnySchema): string | undefined {
    const wanted = this.#wanted.get(schema);
    // A reference is named by what it leads to.
    if (wanted === undefined || schema.$ref) return undefined;
    return this.#given.get(schema) ?? this.#declare(schema, wanted);
  }

  referenceTo($ref: string): string {
    const target = this.#targetOf($ref);
    if (!target || this.#isItsOwnMember(target)) return "unknown";
    const wanted = this.#wanted.get(target) ?? ($ref.split("/").slice(1).pop() || "Input");
    const name = this.#given.get(target) ?? this.#declare(target, wanted, true);
    return isNullable(target) ? `(${name} | null)` : name;
  }

  #declare(schema: AnySchema, wanted: string, isDefinition = false): string {
    const aliases = this.#aliases;
    const cycle = isDefinition ? this.#cycleThrough(schema) : undefined;
    const description = this.#properties.has(schema) ? undefined : schema.description;
    const own = isDefinition ? schema : { ...partsOf(schema), description };
    const note = noteOn(own, (part) => part !== own && this.isNamed(part));
    // A recursive type needs its name before it can be printed, so it is known by the outlines of all that it reaches.
    const content = cycle ?? this.#printer.printBody(schema);
    const known = aliases.find(wanted, content, this.#isResult);
    const name = known ?? aliases.reserve(wanted);
    this.#given.set(schema, name);
    aliases.annotate(name, note);
    if (known) return name;
    aliases.remember(wanted, content, this.#isResult, name);
    const body = cycle ? this.#printer.printBody(schema) : content;
    aliases.remember(wanted, body, this.#isResult, name);
    aliases.declare(name, body);
    return name;
  }

  #targetOf($ref: string): AnySchema | undefined {
    return $ref.startsWith("#") ? follow(this.#root, $ref.slice(1)) : undefined;
  }

  /** As in `type A = A | string`, which no compiler accepts. */
  #isItsOwnMember(schema: AnySchema): boolean {
    const membersOf = ({ $ref, anyOf, oneOf, allOf }: AnySchema): unknown[] =>
      [typeof $ref === "string" && this.#targetOf($ref), anyOf, oneOf, allOf].flat().filter(Boolean);
    // The set grows while it is walked.
    const reached = new Set(membersOf(schema));
    for (const each of reached) for (const member of membersOf(Object(each))) reached.add(member);
    return reached.has(schema);
  }

  /** `schema` printed with its references as they are written, and what they lead to. */
  #outlineOf(schema: AnySchema): { text: string; targets: AnySchema[] } {
    const known = this.#outlines.get(schema);
    if (known) return known;
    const targets: AnySchema[] = [];
    const referenceTo = ($ref: string): string => {
      const target = this.#targetOf($ref);
      if (target) targets.push(target);
      return $ref;
    };
    const text = new TypePrinter({ isNamed: () => false, nameOf: () => undefined, referenceTo }).print(schema);
    this.#outlines.set(schema, { text, targets });
    return { text, targets };
  }

  /** Nothing unless `schema` reaches itself. */
  #cycleThrough(schema: AnySchema): string | undefined {
    // The set grows while it is walked.
    const reached = new Set(this.#outlineOf(schema).targets);
    for (const each of reached) for (const target of this.#outlineOf(each).targets) reached.add(target);
    if (!reached.has(schema)) return undefined;
    return [schema, ...reached].map((each) => this.#outlineOf(each).text).join("\n");
  }
}

/** `schema` without its own rules, which are said where it is used. */
function partsOf(schema: AnySchema): AnySchema {
  const { anyOf, items, prefixItems, additionalProperties, propertyNames } = schema;
  return { anyOf, items, prefixItems, additionalProperties, propertyNames };
}

function parametersOf({ schema, shape, options }: ToolDefinition, aliases: Aliases): string {
  const visible = withoutFields(schema, userFields(schema, options));
  const isEmpty = Object.keys(visible.properties ?? {}).length === 0 && visible.additionalProperties === false;
  if (isEmpty) return "";
  const type = new Scope(aliases, { schema: visible, names: shape.names }, false).printRoot();
  return `args${visible.required?.length ? "" : "?"}: ${type}`;
}

function resultOf({ spec, structured, options }: ToolDefinition, aliases: Aliases): { type: string; note: string } {
  if (spec?.void || options.showResult === true) return { type: "void", note: "" };
  const returns = spec?.returns ?? structured;
  if (!returns) return { type: "unknown", note: "" };
  const scope = new Scope(aliases, returns, true);
  return { type: scope.printRoot(), note: noteOn(returns.schema, scope.isNamed) };
}

function commentOf({ description, schema, spec, options }: ToolDefinition, resultNote: string): string[] {
  const examples = userFields(schema, options).length > 0 ? [] : (spec?.examples ?? []);
  const sentences = [
    description,
    noteOn({ ...schema, properties: undefined }, () => false),
    ...examples.map((example) => `Example: ${JSON.stringify(example)}`),
    resultNote && `Returns: ${resultNote}`,
    options.showResult === true ? "Its result goes to the user alone." : "",
  ];
  return commentLines(sentences.join("\n"));
}

/** They compile as a module under `tsc --strict`. Past `maxChars`, they lose their comments. */
export function declarationsOf(definitions: readonly ToolDefinition[], maxChars = Number.POSITIVE_INFINITY): string {
  const aliases = new Aliases();
  // All arguments come first, as their types have the rules.
  const parameters = definitions.map((definition) => parametersOf(definition, aliases));
  const methods = definitions.flatMap((definition, index) => {
    const { type, note } = resultOf(definition, aliases);
    return [...commentOf(definition, note), `${printKey(definition.name)}(${parameters[index]}): Promise<${type}>`];
  });
  const code = [...aliases.lines(), "export declare const tools: {", ...methods, "}"].join("\n");
  const whole = finishComments(code);
  return whole.length <= maxChars ? whole : dropComments(code);
}
