/** Decides what goes into `$defs`: the recursive types that are used, and what repeats, where that saves enough. */
import { type Draft, definitionName, fingerprint, freeName, mapChildren, NAME, reference } from "./draft.ts";

/** A schema stays inline unless definitions would make it this many bytes smaller. */
const MIN_TOTAL_SAVING = 1000;

/** About what a reference takes, and the name of its definition. */
const REFERENCE_BYTES = 32;

/** About what the quotes, the colon and the comma of one keyword take. */
const PUNCTUATION_BYTES = 6;

/** One schema, however many places it stands in. */
interface Distinct {
  /** Its children stand for themselves; they are written out last. */
  draft: Draft;
  children: Map<Draft, Distinct>;
  /** For a described schema: the same without its description, which can repeat under other descriptions. */
  bare?: Distinct;
  name: string;
  /** A holder that repeats counts once. */
  uses: number;
  bytes: number;
  isDefined: boolean;
}

/** The distinct schemas below `root`, each after all that it holds, and the recursive definitions that they reach. */
function collect(root: Draft, recursive: ReadonlyMap<string, Draft>): { all: Distinct[]; tops: Map<string, Distinct> } {
  const byContent = new Map<string, Distinct>();
  const reached = new Map([["", root]]);
  const create = (draft: Draft, key: string): Distinct => {
    const name = draft[NAME] ?? key;
    const distinct: Distinct = { draft, children: new Map(), name, uses: 0, bytes: 0, isDefined: false };
    mapChildren(draft, (child, property) => {
      distinct.children.set(child, use(child, property ?? name, draft !== root));
      return child;
    });
    const target = draft.$ref && definitionName(draft.$ref);
    if (target) reached.set(target, recursive.get(target) as Draft);
    return distinct;
  };
  const use = (draft: Draft, key: string, mayMoveText: boolean): Distinct => {
    const { description, notes, default: value, examples, ...bare } = draft;
    const isAnnotated = [description, notes, value, examples].some((each) => each !== undefined);
    // A parameter's own description and default stay where hosts and the runtime look for them.
    const content = fingerprint(draft) + (isAnnotated && !mayMoveText ? key : "");
    let distinct = byContent.get(content);
    if (!distinct) {
      distinct = create(isAnnotated ? { description, notes, default: value, examples } : draft, key);
      if (isAnnotated) distinct.bare = use(bare, key, true);
      byContent.set(content, distinct);
    }
    // Types of different names can be one schema, which then has neither name.
    const named = distinct.bare ?? distinct;
    if (named.draft[NAME] !== draft[NAME]) named.draft = { ...named.draft, [NAME]: undefined };
    distinct.uses++;
    return distinct;
  };
  const tops = new Map<string, Distinct>();
  for (const [name, draft] of reached) tops.set(name, create(draft, name));
  return { all: [...byContent.values()], tops };
}

/** Marks each schema that is smaller as a definition, from the inside out. Returns whether that saves enough in all. */
function chooseDefinitions(all: readonly Distinct[]): boolean {
  const bytesAtUse = ({ isDefined, bytes }: Distinct): number => (isDefined ? REFERENCE_BYTES : bytes);
  let saved = 0;
  for (const distinct of all) {
    const { draft, children, bare, uses } = distinct;
    distinct.bytes = bare ? bytesAtUse(bare) : 0;
    const own = mapChildren(draft, (child) => {
      distinct.bytes += bytesAtUse(children.get(child) as Distinct);
      return {};
    });
    distinct.bytes += JSON.stringify(own).length;
    const saving = (uses - 1) * distinct.bytes - (uses + 1) * REFERENCE_BYTES;
    // The tag of a union stays in place, as that is how the decoder and the model tell its members apart.
    distinct.isDefined = saving > REFERENCE_BYTES && (bare ?? distinct).draft.const === undefined;
    if (distinct.isDefined) saved += saving;
  }
  return saved > MIN_TOTAL_SAVING;
}

/** Whether `root` is so small, written out, that nothing could be saved. Most are, and this is far cheaper to tell. */
function isSmall(root: Draft): boolean {
  let bytes = 0;
  const pending: unknown[] = [root];
  while (pending.length > 0 && bytes <= MIN_TOTAL_SAVING) {
    const value = pending.pop();
    if (typeof value !== "object" || value === null) bytes += String(value ?? "").length;
    else {
      for (const key in value) {
        const member = (value as Record<string, unknown>)[key];
        if (member === undefined) continue;
        bytes += key.length + PUNCTUATION_BYTES;
        pending.push(member);
      }
    }
  }
  return bytes <= MIN_TOTAL_SAVING;
}

/** `root` with its `$defs`, in an order that does not depend on the compiler. Providers want to see a root's type. */
export function withDefinitions(root: Draft, recursive: ReadonlyMap<string, Draft>): Draft {
  if (recursive.size === 0 && isSmall(root)) return root;
  const definition = root.$ref ? recursive.get(definitionName(root.$ref)) : undefined;
  const { all, tops } = collect({ ...definition, ...root, $ref: undefined }, recursive);
  const sharesRepeats = chooseDefinitions(all);
  const definitions = new Map<string, Draft>([...tops.keys()].map((name) => [name, {}]));
  const names = new Map<Distinct, string>();
  const write = ({ draft, children, bare }: Distinct): Draft =>
    bare ? { ...writeUse(bare), ...draft } : mapChildren(draft, (child) => writeUse(children.get(child) as Distinct));
  const writeUse = (distinct: Distinct): Draft => {
    if (!sharesRepeats || !distinct.isDefined) return write(distinct);
    let name = names.get(distinct);
    if (name === undefined) {
      name = freeName(definitions, distinct.name);
      names.set(distinct, name);
      definitions.set(name, {}).set(name, write(distinct));
    }
    return reference(name);
  };
  for (const [name, top] of tops) definitions.set(name, write(top));
  const written = definitions.get("") as Draft;
  definitions.delete("");
  if (definitions.size === 0) return written;
  const sorted = [...definitions.keys()].sort().map((name) => [name, definitions.get(name) as Draft]);
  return { ...written, $defs: Object.fromEntries(sorted) };
}
