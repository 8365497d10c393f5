/**
 * A store such as Postgres's jsonb reorders keys, but a provider's cache and signatures depend on their order. So a part
 * that has nested objects notes, in lists, the order in which the model wrote them.
 */
import type { AssistantPart, Part } from "../model/messages.ts";
import { isPlain } from "../spec/copy.ts";

const nameOf = (keys: string[]): string => JSON.stringify(keys.toSorted());

/** The lists that were noted in this process. Their parts have been through no store, and are still in order. */
const fresh = new WeakSet<object>();

export function withKeyOrder(part: AssistantPart): AssistantPart {
  const nested = ["input" in part && part.input, ...Object.values(part.native?.anthropic ?? {})];
  const orders = new Map<string, string[]>();
  const note = (value: unknown): void => {
    if (typeof value !== "object" || !value) return;
    const keys = Array.isArray(value) ? [] : Object.keys(value);
    if (keys.length > 1) orders.set(nameOf(keys), keys);
    Object.values(value).forEach(note);
  };
  note(nested);
  if (orders.size === 0) return part;
  const lists = [...orders.values()];
  fresh.add(lists);
  return { ...part, native: { ...part.native, keyOrder: { lists } } };
}

/** `part` with its nested keys in the order that was noted. */
export function inKeyOrder<Given extends Part>(part: Given): Given {
  const lists = "native" in part && (part.native?.keyOrder?.lists as string[][] | undefined);
  if (!lists || fresh.has(lists)) return part;
  const orders = new Map(lists.map((keys) => [nameOf(keys), keys]));
  const json = JSON.stringify(part, (_, value) => {
    const keys = isPlain(value) && orders.get(nameOf(Object.keys(value)));
    return keys ? Object.fromEntries(keys.map((key) => [key, value[key]])) : value;
  });
  return JSON.parse(json);
}
