/** The options `pick`, `omit` and `fixed` as a filter that is applied while a type is read. */
import { didYouMean } from "../../runtime/spec/nearest.ts";
import type { Type } from "../compiler/port.ts";

export type PathOption = "pick" | "omit" | "fixed";

/** One path of an option, and what reading has learnt about it. */
export interface PathRule {
  readonly option: PathOption;
  readonly path: string;
  /** The types of the properties that it names: several in a union, and none if the path is wrong. */
  readonly types: Type[];
  /** The deepest step that was looked for, and the names that stood there. */
  closest: { rest: string; names: Set<string> };
}

/** The rules that reach one object. `rest` is the part of a rule's path that is still to be followed. */
export interface PathFilter {
  readonly pending: readonly { rule: PathRule; rest: string }[];
  /** For the root: the names that stood there, offered or not. */
  readonly names?: Set<string>;
}

export interface Verdict {
  /** The option that takes the property away, if one does. */
  skippedBy?: PathOption;
  /** Whether a path names the property or leads through it, so that it must be read. */
  isNamed: boolean;
  /** Whether one of those paths is of `pick`. */
  isPicked?: boolean;
  /** For the properties inside it. */
  filter?: PathFilter;
}

/** Lists and records are passed through, so `items[].price` and `items.price` are one path. */
export const withoutBrackets = (path: string): string => path.replace(/\[\d*\]/g, "");

export function pathFilter(paths: Partial<Record<PathOption, readonly string[]>>): PathFilter {
  const pending = (["pick", "omit", "fixed"] as const).flatMap((option) =>
    (paths[option] ?? []).map((path) => {
      const rest = withoutBrackets(path);
      const rule: PathRule = { option, path, types: [], closest: { rest, names: new Set() } };
      return { rule, rest };
    }),
  );
  return { pending, names: new Set() };
}

/** What becomes of the property or parameter `name`. Each one must be shown to the filter, to find wrong paths. */
export function applyFilter(filter: PathFilter | undefined, name: string, type: Type): Verdict {
  if (!filter?.pending.length) return { isNamed: false };
  filter.names?.add(name);
  const step = withoutBrackets(name);
  const ending: PathOption[] = [];
  const deeper: PathFilter["pending"][number][] = [];
  for (const { rule, rest } of filter.pending) {
    if (rest === rule.closest.rest) rule.closest.names.add(name);
    if (rest === step) {
      rule.types.push(type);
      ending.push(rule.option);
    } else if (rest.startsWith(`${step}.`)) {
      const inner = rest.slice(step.length + 1);
      if (inner.length < rule.closest.rest.length) rule.closest = { rest: inner, names: new Set() };
      deeper.push({ rule, rest: inner });
    }
  }
  const isPick = ({ rule }: { rule: PathRule }): boolean => rule.option === "pick";
  const isPicked = ending.includes("pick") || deeper.some(isPick);
  const isUnpicked = !isPicked && filter.pending.some(isPick);
  const skippedBy = ending.findLast((option) => option !== "pick") ?? (isUnpicked ? "pick" : undefined);
  return {
    skippedBy,
    isPicked,
    isNamed: ending.length + deeper.length > 0,
    filter: deeper.length > 0 ? { pending: deeper } : undefined,
  };
}

/** The paths that named no property, once all is read. `suggestion` is ` Did you mean "x"?` or nothing. */
export function wrongPaths({ pending }: PathFilter): { option: PathOption; path: string; suggestion: string }[] {
  return pending
    .filter(({ rule }) => rule.types.length === 0)
    .map(({ rule: { option, path, closest } }) => {
      const [step = ""] = closest.rest.split(".");
      return { option, path, suggestion: didYouMean(step, [...closest.names].sort()) };
    });
}
