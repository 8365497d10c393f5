/** Writes a union in as few bytes as say the same. */
import type { Json } from "../../runtime/spec/spec.ts";
import { compare } from "../source/nodes.ts";
import { type Draft, fingerprint } from "./draft.ts";

/** Joins the literals of each JSON type, at the place of the first. */
function joinLiterals(drafts: Draft[]): Draft[] {
  const groups = new Map<string, { first: Draft; values: Set<Json> }>();
  const groupOf = (draft: Draft): string => `${draft.type} ${draft.revive}`;
  const kept = drafts.filter((draft) => {
    if (draft.const === undefined) return true;
    const group = groups.get(groupOf(draft));
    if (group) group.values.add(draft.const);
    else groups.set(groupOf(draft), { first: draft, values: new Set([draft.const]) });
    return !group;
  });
  return kept.map((draft) => {
    const group = groups.get(groupOf(draft));
    if (group?.first !== draft || group.values.size === 1) return draft;
    if (draft.type === "boolean") return { type: "boolean" };
    return { type: draft.type, enum: [...group.values], ...(draft.revive && { revive: draft.revive }) };
  });
}

function nullable({ const: only, ...draft }: Draft): Draft {
  const values = only === undefined ? draft.enum : [only];
  return { ...draft, type: [draft.type, "null"] as Draft["type"], ...(values && { enum: [...values, null] }) };
}

export function unionOf(members: Draft[]): Draft {
  const joined = joinLiterals(members);
  const present = joined.filter((draft) => draft.type !== "null");
  const distinct = (drafts: Draft[]): Draft[] =>
    drafts.length < 2 ? drafts : [...new Map(drafts.map((draft) => [fingerprint(draft), draft])).values()];
  const [only, ...others] = distinct(present);
  if (only && others.length === 0) {
    if (present.length === joined.length) return only;
    if (typeof only.type === "string") return nullable(only);
  }
  return only ? { anyOf: distinct(joined) } : { type: "null" };
}

/** Orders members that nothing else orders. Null comes last. */
export function byContent(a: Draft, b: Draft): number {
  if (typeof a.const === "number" && typeof b.const === "number") return a.const - b.const;
  return Number(a.type === "null") - Number(b.type === "null") || compare(fingerprint(a), fingerprint(b));
}
