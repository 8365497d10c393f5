/** What a path of `fixed` needs of a schema so that its value always wins, and the steps that lead to it. */
import type { FixedSteps } from "../../runtime/spec/spec.ts";
import { type Draft, hasType } from "../schema/draft.ts";
import { withoutKeys } from "../schema/hidden.ts";
import { type PathRule, withoutBrackets } from "../schema/paths.ts";
import type { Reading } from "../schema/reading.ts";
import { resolve } from "../schema/recursion.ts";

/** What is learnt while one path is followed. */
interface Route {
  reading: Reading;
  rule: PathRule;
  /** For each object on the way. The members of a union take the same steps. */
  steps: FixedSteps[];
  isKey: boolean;
  obstacle: string | undefined;
}

interface Position {
  /** The part of the path that is still to be followed. */
  rest: string;
  depth: number;
  /** The definitions entered since the last step, as a list can hold itself. */
  entered: readonly string[];
}

/** The last object that the model is offered. The reader has taken the property away, unless it is a record's key. */
function atEnd(route: Route, object: Draft, { rest, depth }: Position): Draft {
  route.steps[depth] ??= [rest];
  if (!object.additionalProperties) return object;
  if (route.rule.types.length > 0) route.obstacle = "the path leads through the values of a record";
  route.isKey = true;
  return withoutKeys(object, [rest]);
}

function throughObject(route: Route, object: Draft, position: Position): Draft {
  const { rest, depth } = position;
  const { properties = {}, required = [] } = object;
  const name = Object.keys(properties).find((key) => rest.startsWith(`${key}.`));
  if (name === undefined) return atEnd(route, object, position);
  const next = { rest: rest.slice(name.length + 1), depth: depth + 1, entered: [] };
  const inner = through(route, properties[name] as Draft, next);
  if (!inner) return object;
  const objects = (inner.anyOf ?? [inner]).filter((member) => !member.items);
  route.steps[depth] = objects.length > 0 ? [name] : [name, null];
  // The runtime makes up an absent object, which it cannot do for one that needs other properties.
  const isNeeded = objects.length > 0 && objects.every((member) => member.required?.length);
  const narrowed = { ...object, properties: { ...properties, [name]: inner } };
  return isNeeded && !required.includes(name) ? { ...narrowed, required: [...required, name] } : narrowed;
}

/** A copy of `written` that allows only what can hold the value, or `undefined` if nothing can. */
function through(route: Route, written: Draft, from: Position): Draft | undefined {
  const { $ref, ...own } = written;
  if ($ref && from.entered.includes($ref)) return undefined;
  const position = $ref ? { ...from, entered: [...from.entered, $ref] } : from;
  const draft = { ...resolve(route.reading, written), ...own };
  if (draft.revive === "set" || draft.revive === "map" || draft.prefixItems) {
    route.obstacle = "the path leads through a Set, a Map or a tuple";
    return draft;
  }
  if (draft.anyOf) {
    const anyOf = draft.anyOf.flatMap((member) => through(route, member, position) ?? []);
    const [only, other] = anyOf;
    return other ? { ...draft, anyOf } : only && { ...only, ...draft, anyOf: only.anyOf };
  }
  if (draft.items) {
    const items = through(route, draft.items, position);
    return items && { ...draft, type: "array", items };
  }
  return hasType(draft, "object") ? throughObject(route, { ...draft, type: "object" }, position) : undefined;
}

export interface FixedPath {
  root: Draft;
  steps: FixedSteps;
  /** Set when the path ends at a key of a record, which no declaration names. */
  isKey: boolean;
  /** Why the runtime could not set the value. */
  obstacle: string | undefined;
}

export function followFixed(reading: Reading, root: Draft, rule: PathRule): FixedPath {
  const route: Route = { reading, rule, steps: [], isKey: false, obstacle: undefined };
  const narrowed = throughObject(route, root, { rest: withoutBrackets(rule.path), depth: 0, entered: [] });
  return { root: narrowed, steps: route.steps.flat(), isKey: route.isKey, obstacle: route.obstacle };
}

/**
 * The object on the way to a fixed value that `pick` does not name, if there is one. It must be read all the same, and
 * is hidden afterwards.
 */
export function unpickedHolder(fixed: string, pick: readonly string[] = []): string[] | undefined {
  const steps = withoutBrackets(fixed).split(".");
  const picked = pick.map(withoutBrackets);
  for (let length = 1; length < steps.length; length++) {
    const outer = steps
      .slice(0, length - 1)
      .map((step) => `${step}.`)
      .join("");
    const isChoosing = picked.some((path) => path.startsWith(outer));
    const isNamed = picked.some((path) => `${path}.`.startsWith(`${outer}${steps[length - 1]}.`));
    if (isChoosing && !isNamed) return steps.slice(0, length);
  }
  return undefined;
}
