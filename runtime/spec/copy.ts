export function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  // A test runner's sandbox has an `Object.prototype` of its own.
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A deep copy of everything that arguments decode to. Anything else, such as a class instance, is shared. */
export function copyOf<Value>(value: Value, copies = new Map<unknown, unknown>()): Value {
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value) as Value;
  const each = <Item>(item: Item): Item => copyOf(item, copies);
  const isList = Array.isArray(value);
  if (isList || isPlain(value)) {
    const copy = (isList ? [...value] : { ...value }) as Record<string, unknown>;
    copies.set(value, copy);
    for (const key of isList ? value.keys() : Object.keys(value)) {
      const item = copy[key];
      if (typeof item === "object") copy[key] = each(item);
    }
    return copy as Value;
  }
  const type = value.constructor;
  if (type === Set || type === Map) return Reflect.construct(type, [Array.from(value as unknown as unknown[], each)]);
  return type === Date || type === URL || type === Uint8Array ? Reflect.construct(type, [value]) : value;
}
