/** What a return type shows of a value, in a form that the JSON writer can follow. */
import type { JsonSchema } from "../spec/spec.ts";

const isClosed = (object: JsonSchema): boolean => object.additionalProperties === false;

/** One place in a return type. A union shows what any of its members shows. `undefined` stands for all of a value. */
export class View {
  /** The only properties to send, if every object here is closed. */
  readonly keys: readonly string[] | undefined;
  /** The same for a class's instance. In an inferred union its class is closed, though a literal beside it is not. */
  readonly instanceKeys: readonly string[] | undefined;
  readonly #root: JsonSchema;
  readonly #objects: JsonSchema[];
  readonly #arrays: JsonSchema[];
  readonly #named: ReadonlySet<string>;
  readonly #tupleLength: number;
  /** By property name or tuple index. `null` is any other property, and `#tupleLength` any later item. */
  readonly #children = new Map<string | number | null, View | undefined>();

  constructor(objects: JsonSchema[], arrays: JsonSchema[], root: JsonSchema) {
    this.#root = root;
    this.#objects = objects;
    this.#arrays = arrays;
    this.#named = new Set(objects.flatMap((object) => Object.keys(object.properties ?? {})));
    this.#tupleLength = Math.max(0, ...arrays.map((array) => array.prefixItems?.length ?? 0));
    if (objects.every(isClosed)) this.keys = [...this.#named];
    const hasOnlyNames = objects.every((object) => object.properties && !object.additionalProperties);
    this.instanceKeys = hasOnlyNames && objects.some(isClosed) ? [...this.#named] : this.keys;
  }

  get allowsObject(): boolean {
    return this.#objects.length > 0;
  }

  get isScalar(): boolean {
    return this.#objects.length + this.#arrays.length === 0;
  }

  property(name: string): View | undefined {
    const key = this.#named.has(name) ? name : null;
    const known = this.#children.get(key);
    if (known || this.#children.has(key)) return known;
    const schemas = this.#objects.flatMap(({ properties = {}, additionalProperties = {} }) => {
      return Object.hasOwn(properties, name) ? (properties[name] as JsonSchema) : additionalProperties || [];
    });
    return this.#keep(key, schemas);
  }

  item(index: number): View | undefined {
    // A list where the type says one object, as when `[0]` was forgotten, must not show more than the object would.
    if (this.#arrays.length === 0) return this;
    const key = Math.min(index, this.#tupleLength);
    if (this.#children.has(key)) return this.#children.get(key);
    const schemas = this.#arrays.map(({ prefixItems, items = {} }) => prefixItems?.[index] ?? items);
    return this.#keep(key, schemas);
  }

  #keep(key: string | number | null, schemas: JsonSchema[]): View | undefined {
    const view = viewOfAny(schemas, this.#root);
    this.#children.set(key, view);
    return view;
  }
}

function viewOfAny(schemas: JsonSchema[], root: JsonSchema): View | undefined {
  const objects: JsonSchema[] = [];
  const arrays: JsonSchema[] = [];
  // The set grows while it is walked, and holds a recursive member once.
  const members = new Set(schemas);
  for (const schema of members) {
    const types = [schema.type].flat();
    if (schema.$ref) members.add(root.$defs?.[schema.$ref.slice("#/$defs/".length)] ?? {});
    else if (schema.anyOf) for (const member of schema.anyOf) members.add(member);
    else if (types.includes("object")) objects.push(schema);
    else if (types.includes("array")) arrays.push(schema);
    else if (!schema.type && !schema.enum && !("const" in schema)) return undefined;
  }
  return schemas.length > 0 ? new View(objects, arrays, root) : undefined;
}

const views = new WeakMap<JsonSchema, View | undefined>();

/** The view of a whole result. Its deeper parts are worked out when a result first reaches them. */
export function viewOf(schema: JsonSchema): View | undefined {
  if (!views.has(schema)) views.set(schema, viewOfAny([schema], schema));
  return views.get(schema);
}
