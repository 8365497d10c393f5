/** Schemas that are right for their types, but probably not what their author wants. */
import type { JsonSchema } from "../../runtime/spec/spec.ts";
import type { Compiler } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { compare, constantValue, declarationsNamedBy, entityNamedBy } from "../source/nodes.ts";
import { locationOf } from "../source/text.ts";
import { type Draft, definitionName, mapChildren } from "./draft.ts";
import { LARGE_SCHEMA_BYTES } from "./limits.ts";
import type { Place, Reading } from "./reading.ts";
import type { Choice } from "./written/hints.ts";
import { insideOf } from "./written/inside.ts";

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

const kilobytes = (bytes: number): string => `${Math.ceil(bytes / 1000)} KB`;

/** The bytes of each path that ends at a property of the first object level, with the definitions that it needs. */
function weighPaths(root: JsonSchema, prefix: string, definitions: JsonSchema["$defs"] = {}): Map<string, number> {
  const resolve = (schema: JsonSchema): JsonSchema =>
    (schema.$ref && definitions[definitionName(schema.$ref)]) || schema;
  const byPath = new Map<string, Set<JsonSchema>>();
  const members = new Set([resolve(root)]);
  for (const member of members) {
    for (const branch of member.anyOf ?? []) members.add(resolve(branch));
    for (const [name, schema] of Object.entries(member.properties ?? {})) {
      byPath.set(prefix + name, (byPath.get(prefix + name) ?? new Set<JsonSchema>()).add(schema));
    }
  }
  const weigh = (schemas: Set<JsonSchema>): number => {
    const reach = (draft: Draft): Draft => {
      if (draft.$ref) schemas.add(resolve(draft));
      return mapChildren(draft, reach);
    };
    for (const schema of schemas) reach(schema);
    return bytesOf([...schemas]);
  };
  return new Map([...byPath].map(([path, schemas]) => [path, weigh(schemas)]));
}

/** Warns of an input schema that takes much of each request, and names what to leave out. */
export function warnIfLarge({ tool, faults }: Reading, schema: JsonSchema, at: Syntax): void {
  const bytes = bytesOf(schema);
  if (bytes <= LARGE_SCHEMA_BYTES) return;
  let weights = weighPaths(schema, "", schema.$defs);
  const [only, other] = Object.entries(schema.properties ?? {});
  // It is of no use to hear that the only parameter is the heaviest.
  const inner = only && !other && weighPaths(only[1], `${only[0]}.`, schema.$defs);
  if (inner && inner.size > 0) weights = inner;
  const heaviest = [...weights].sort(([a, first], [b, second]) => second - first || compare(a, b)).slice(0, 3);
  const paths = heaviest.map(([path, weight]) => `"${path}" (${kilobytes(weight)})`).join(", ");
  faults.push(diagnose("largeSchema", locationOf(at), { tool, size: kilobytes(bytes), paths }));
}

/** `Omit` and its like keep only the index signature of a type that has one, and make one of `any`. */
export function warnIfCollapsed(reading: Reading, draft: Draft, choice: Choice, place: Place): void {
  const { tool, faults, session } = reading;
  if (draft.type !== "object" || draft.additionalProperties === false || (place.isForeign && place.level > 0)) return;
  const mapped = choice.atoms.filter(({ node }) => session.compiler.kind(node) === "MappedType");
  // `Record` is asked for by name, and takes its keys first where the others take the type that they change.
  if (mapped.length === 0 || choice.aliases.at(-1)?.name?.text === "Record") return;
  const isOfAny = mapped.some(({ scope }) => [...(scope?.values() ?? [])][0]?.[0]?.atoms[0]?.key === "any");
  if (isOfAny || insideOf(reading, choice).members.size > 0) {
    faults.push(diagnose("collapsedType", locationOf(place.at), { tool, path: place.path || "the root" }));
  }
}

/** The methods and functions of zod that check or change a value and leave its type as it is. */
const ZOD_RULE =
  /^(min|max|length|size|gte?|lte?|int|positive|negative|non(negative|positive|empty)|multipleOf|step|regex|email|url|uuid|cuid2?|ulid|datetime|ipv[46]|startsWith|endsWith|includes|trim|to(Lower|Upper)Case|(super)?[rR]efine|check|transform|pipe|default|catch)$/;

/** The rules in a zod expression and in the constants that it names. */
function zodRulesIn(compiler: Compiler, expression: Syntax): string[] {
  const rules = new Set<string>();
  const nodes = new Set([expression]);
  for (const node of nodes) {
    const kind = compiler.kind(node);
    if (kind === "Identifier") {
      const value = constantValue(compiler, declarationsNamedBy(compiler, node)[0]);
      if (value) nodes.add(value);
    }
    const name = kind === "CallExpression" ? node.expression?.name?.text : undefined;
    if (name && ZOD_RULE.test(name) && isOfZod(compiler, node.expression)) rules.add(name);
    if (!node.parameters) node.forEachChild((child) => void (child !== node.name && nodes.add(child)));
    if (kind === "ShorthandPropertyAssignment") nodes.add(node.name as Syntax);
  }
  return [...rules].sort();
}

function isOfZod(compiler: Compiler, name: Syntax | undefined): boolean {
  const entity = entityNamedBy(compiler, name);
  return !!entity && compiler.filesOf(entity).some((file) => file.includes("/node_modules/zod/"));
}

/** Warns of each of `calls` that builds a zod schema with rules, which the type inferred from it does not carry. */
export function warnOfLostRules({ tool, faults, session }: Reading, calls: readonly Syntax[], place: Place): void {
  for (const call of calls) {
    if (!isOfZod(session.compiler, call.expression)) continue;
    const rules = zodRulesIn(session.compiler, call).map((rule) => `.${rule}()`);
    if (rules.length > 0) faults.push(diagnose("lostRules", locationOf(place.at), { tool, rules: rules.join(", ") }));
  }
}
