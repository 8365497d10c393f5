import type { Edit } from "../result.ts";

/** Of the edits of one node, a spec is attached first, then a site encloses it, and a check goes around both. */
const RANKS: Partial<Record<Edit["kind"], number>> = { site: 1, owner: 1, check: 2 };

/** The order in which both emitters apply edits, so that an outer one wraps those inside it. */
export const innermostFirst = (a: Edit, b: Edit): number =>
  a.end - b.end || b.start - a.start || (RANKS[a.kind] ?? 0) - (RANKS[b.kind] ?? 0);
