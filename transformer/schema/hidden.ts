/** Ways to keep from the model what has been read. */
import { type Draft, mapChildren } from "./draft.ts";

const HIDDEN = Symbol("hidden");

/**
 * Marks a property that stays in the input until the paths of `fixed` have been followed through it. This changes
 * `draft`, so it must be one that is not shared.
 */
export const markHidden = (draft: Draft): Draft => Object.assign(draft, { [HIDDEN]: true });

/** `draft` without its marked properties, which are at most `levels` objects deep. */
export function withoutHidden(draft: Draft, levels: number): Draft {
  if (levels === 0) return draft;
  if (draft.items || draft.prefixItems) return mapChildren(draft, (item) => withoutHidden(item, levels));
  if (draft.anyOf) return { ...draft, anyOf: draft.anyOf.map((member) => withoutHidden(member, levels)) };
  const { additionalProperties: values } = draft;
  if (!draft.properties) return values ? { ...draft, additionalProperties: withoutHidden(values, levels) } : draft;
  const all = Object.entries(draft.properties);
  const shown = all.filter(([, property]) => !(HIDDEN in property));
  const properties = Object.fromEntries(shown.map(([name, property]) => [name, withoutHidden(property, levels - 1)]));
  if (shown.length === all.length) return { ...draft, properties };
  const required = draft.required?.filter((name) => Object.hasOwn(properties, name));
  const closed = { propertyNames: undefined, additionalProperties: false } as const;
  return { ...draft, ...closed, properties, required: required?.length ? required : undefined };
}

/** A record that refuses these keys. */
export function withoutKeys(record: Draft, keys: readonly string[]): Draft {
  const { pattern } = record.propertyNames ?? {};
  const literals = keys.map((key) => key.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const refusing = `^(?!(?:${literals.join("|")})$)${pattern ? `[\\s\\S]*?(?:${pattern})` : ""}`;
  return { ...record, propertyNames: { ...record.propertyNames, type: "string", pattern: refusing } };
}
