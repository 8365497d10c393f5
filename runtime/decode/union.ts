/** A choice of schemas. A branch that takes the value as it is always wins over one that needs a repair. */
import type { Json, JsonSchema } from "../spec/spec.ts";
import { ARRAY, fingerprint, kindOf, OBJECT, OTHER, STRING } from "./kinds.ts";
import { plainReader } from "./plain.ts";
import { repairer } from "./repair.ts";
import { literalsOf } from "./rules.ts";
import { attempt, type Compile, type Decode, locate, type Reader, type Trial, type Walk } from "./walk.ts";

export interface Branch extends Reader {
  schema: JsonSchema;
  /** The values that the branch requires under `key`, if it lists them. */
  tagsAt(key: string): Json[] | undefined;
}

/** Picks the branches that an object's tag names. With none, it has reported the tag. */
type Select = (value: Record<string, unknown>, walk: Walk) => Branch[] | undefined;

/** Of the keys that every branch requires and lists the values of, the tag is the one that tells most apart. */
function selector(objects: Branch[], compile: Compile): Select | undefined {
  let tag = "";
  let best = new Map<unknown, Branch[]>();
  let crowd = objects.length;
  for (const key of objects[0]?.schema.required ?? []) {
    if (!objects.every((branch) => branch.tagsAt(key))) continue;
    const byValue = new Map<unknown, Branch[]>();
    let largest = 0;
    for (const branch of objects) {
      for (const value of branch.tagsAt(key) ?? []) {
        const group = byValue.get(value) ?? [];
        byValue.set(value, group);
        largest = Math.max(largest, group.push(branch));
      }
    }
    if (largest < crowd) [tag, best, crowd] = [key, byValue, largest];
  }
  if (best.size === 0) return undefined;
  const { decode } = plainReader({ enum: [...best.keys()] as Json[] }, "", compile);
  return (value, walk) => {
    const before = walk.misses.length;
    const chosen = best.get(decode(Object.hasOwn(value, tag) ? value[tag] : undefined, walk));
    if (!chosen) locate(walk, before, tag);
    return chosen;
  };
}

/** A deeper miss counts for less: the keys on the way to it fitted, so that is the branch which was meant. */
const distanceOf = ({ misses }: Trial): number => misses.reduce((sum, { keys }) => sum + 1 / (1 + keys.length), 0);

/** The first branch that takes `value` as it is, else the one result of repairs, else the closest. */
function compete(rivals: Branch[], value: unknown, walk: Walk, expected: string): Trial {
  let trials: Trial[] = [];
  for (const { decode } of rivals) {
    const trial = attempt(decode, value, walk, "none");
    if (trial.misses.length === 0) return trial;
    trials.push(trial);
  }
  if (walk.repair !== "none") trials = rivals.map(({ decode }) => attempt(decode, value, walk));
  const closest = trials.reduce((best, trial) => (distanceOf(trial) < distanceOf(best) ? trial : best));
  const differs = (it: Trial): boolean =>
    it !== closest && it.misses.length === 0 && fingerprint(it.value) !== fingerprint(closest.value);
  return trials.some(differs) ? { value, misses: [{ keys: [], expected: `exactly ${expected}`, value }] } : closest;
}

export function unionReader(branches: Branch[], compile: Compile): Reader {
  const expected = [...new Set(branches.map((branch) => branch.expected))].slice(0, 20).join(" or ") || "nothing";
  const byKind: Branch[][] = [];
  for (let kind = 1; kind <= OTHER; kind *= 2) byKind[kind] = branches.filter((branch) => branch.kinds & kind);
  const select = selector(byKind[OBJECT] as Branch[], compile);
  const memoKeys = { all: {}, "enum-case": {}, none: {} };

  const decode: Decode = (value, walk) => {
    const kind = kindOf(value);
    const rivals = kind === OBJECT && select ? select(value as Record<string, unknown>, walk) : byKind[kind];
    if (!rivals) return undefined;
    if (rivals.length === 0 || !(kind & (ARRAY | OBJECT) || (kind === OTHER && typeof value === "object"))) {
      for (const branch of rivals) {
        const trial = attempt(branch.decode, value, walk, "none");
        if (trial.misses.length === 0) return trial.value;
      }
      return repair(value, walk);
    }
    if (rivals.length === 1) return (rivals[0] as Branch).decode(value, walk);
    walk.trials ??= new Map();
    const known = walk.trials.get(memoKeys[walk.repair]) ?? new Map<unknown, Trial>();
    walk.trials.set(memoKeys[walk.repair], known);
    const trial = known.get(value) ?? compete(rivals, value, walk, expected);
    known.set(value, trial);
    walk.misses.push(...trial.misses);
    return trial.value;
  };
  const literals = branches.flatMap((branch) => literalsOf(branch.schema) ?? []);
  const takesText = branches.some((branch) => branch.kinds & STRING && !literalsOf(branch.schema));
  const repair = repairer(decode, expected, literals, takesText);
  return { decode, expected, kinds: branches.reduce((all, branch) => all | branch.kinds, 0) };
}
