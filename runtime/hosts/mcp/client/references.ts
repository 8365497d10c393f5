/** A reference may lead anywhere in a schema, and rewriting moves its target. So each target first gets a place in `$defs`. */
import { isPlain } from "../../../spec/copy.ts";
import type { AnySchema } from "../../../spec/map-schema.ts";
import { toDraft2020 } from "./dialect.ts";

/** The subschemas that have a name of their own, by the reference that means them. */
function namedIn(root: unknown): Map<string, unknown> {
  const named = new Map<string, unknown>();
  // The set grows while it is walked.
  const nodes = new Set([root]);
  for (const node of nodes) {
    if (Object(node) !== node) continue;
    const { $anchor, $id, id } = node as AnySchema;
    if (typeof $anchor === "string") named.set(`#${$anchor}`, node);
    if (typeof ($id ?? id) === "string") named.set(String($id ?? id).replace(/#$/, ""), node);
    for (const child of Object.values(node as object)) nodes.add(child);
  }
  return named.set("", root);
}

function decoded(step: string): string {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

function targetOf(reference: string, named: Map<string, unknown>): unknown {
  if (named.has(reference)) return named.get(reference);
  const [base = "", pointer = ""] = reference.split("#");
  if (pointer && !pointer.startsWith("/")) return named.get(`#${pointer}`);
  let target = named.get(base);
  for (const step of pointer.split("/").slice(1)) {
    const key = decoded(step).replaceAll("~1", "/").replaceAll("~0", "~");
    target = Object.hasOwn(Object(target), key) ? Object(target)[key] : undefined;
  }
  return target;
}

/** Nothing for a reference that leads out of the schema, or only to other references in a ring. */
function resolve(reference: string, named: Map<string, unknown>): unknown {
  const first = targetOf(reference, named);
  const chain = new Set<unknown>();
  for (let node = first; isPlain(node) && typeof node.$ref === "string"; node = targetOf(node.$ref, named)) {
    if (chain.has(node)) return undefined;
    chain.add(node);
  }
  return isPlain(first) || first === false ? first : undefined;
}

/** `schema` in draft 2020-12, with each reference of the form `#/$defs/Name`. One that leads nowhere allows any value. */
export function withOwnReferences(schema: unknown): AnySchema {
  let named: Map<string, unknown> | undefined;
  const names = new Map<unknown, string>();
  const taken = new Set<string>();

  function nameFor(target: unknown, reference: string): string {
    const wanted = decoded(reference.split(/[/#]/).at(-1) || "Root").replace(/[^\w.-]/g, "_");
    let name = wanted;
    for (let count = taken.size; taken.has(name); count++) name = `${wanted}_${count}`;
    taken.add(name);
    names.set(target, name);
    return name;
  }

  function relink(copy: AnySchema): void {
    const reference = copy.$ref;
    if (typeof reference === "string") named ??= namedIn(schema);
    const target = named && typeof reference === "string" ? resolve(reference, named) : undefined;
    if (target === undefined) delete copy.$ref;
    else copy.$ref = `#/$defs/${names.get(target) ?? nameFor(target, reference as string)}`;
  }

  const root = toDraft2020(schema, relink);
  const definitions: [string, AnySchema][] = [];
  // The map grows while it is walked, as a target has references of its own.
  for (const [target, name] of names) definitions.push([name, toDraft2020(target, relink)]);
  return definitions.length > 0 ? { ...root, $defs: Object.fromEntries(definitions) } : root;
}
