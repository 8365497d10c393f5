/** Properties that the model is not offered, and that stay in the input until the paths of `fixed` have been followed. */
import type { Draft } from "../schema/draft.ts";

const HIDDEN = Symbol("hidden");

/** Marks `draft` itself, so it must be one that is not shared. */
export const markHidden = (draft: Draft): Draft => Object.assign(draft, { [HIDDEN]: true });

/** `draft` without its marked properties, which are at most `levels` objects deep. */
export function withoutHidden(draft: Draft, levels: number): Draft {
  if (levels === 0) return draft;
  if (draft.items) return { ...draft, items: withoutHidden(draft.items, levels) };
  if (draft.anyOf) return { ...draft, anyOf: draft.anyOf.map((member) => withoutHidden(member, levels)) };
  if (!draft.properties) return draft;
  const all = Object.entries(draft.properties);
  const shown = all.filter(([, property]) => !(HIDDEN in property));
  const properties = Object.fromEntries(shown.map(([name, property]) => [name, withoutHidden(property, levels - 1)]));
  if (shown.length === all.length) return { ...draft, properties };
  const required = draft.required?.filter((name) => Object.hasOwn(properties, name));
  const closed = { propertyNames: undefined, additionalProperties: false } as const;
  return { ...draft, ...closed, properties, required: required?.length ? required : undefined };
}
