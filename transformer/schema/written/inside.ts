/** The hints for what a written object, list or tuple holds. */
import { listOf, type Syntax } from "../../compiler/syntax.ts";
import { basesOf } from "../../source/nodes.ts";
import { hasModifier } from "../../source/text.ts";
import { type Atom, type Choice, type Hint, intersect, literalOf, NO_SCOPE, type Scope } from "./hints.ts";
import { spellingOf } from "./spelling.ts";
import { bind, follow, type Inside, type Member, type Unfolding } from "./unfolding.ts";

function addMembers(unfolding: Unfolding, inside: Inside, holder: Syntax, scope: Scope): void {
  const { compiler } = unfolding.session;
  const member = (node: Syntax): Member => ({
    node,
    hint: () => unfolding.unfold(compiler.annotationsOf(node)?.type ?? node.initializer, scope),
    origins: () => [node],
  });
  for (const node of listOf(holder.members ?? holder.properties ?? holder.jsDocPropertyTags)) {
    const kind = compiler.kind(node);
    if (kind === "IndexSignature") inside.index = { key: member(node.parameters?.[0] ?? node), value: member(node) };
    if (kind === "SpreadAssignment") addAll(unfolding, inside, unfolding.unfold(node.expression));
    const fields = kind === "Constructor" ? listOf(node.parameters).filter((each) => each.modifiers?.length) : [node];
    for (const field of fields) {
      // A nested JSDoc tag names its property by a path.
      const name = (field.name?.right ?? field.name)?.text;
      if (name !== undefined && !hasModifier(field, "static")) inside.members.set(name, member(field));
    }
  }
}

function addAll(unfolding: Unfolding, inside: Inside, hint: Hint): void {
  for (const choice of hint) {
    const { members, index } = insideOf(unfolding, choice);
    for (const [name, member] of members) inside.members.set(name, member);
    if (index) inside.index = index;
  }
}

/** The `T` of each `T[K]` in a mapped type's value. */
function accessedIn({ session: { compiler } }: Unfolding, value: Syntax | undefined): Syntax[] {
  const objects: Syntax[] = [];
  const visit = (node: Syntax): void => {
    if (compiler.kind(node) === "IndexedAccessType") objects.push(node.objectType as Syntax);
    node.forEachChild(visit);
  };
  if (value) visit(value);
  return objects;
}

function addMapped(unfolding: Unfolding, inside: Inside, node: Syntax, scope: Scope): void {
  const parameter = node.typeParameter as Syntax;
  for (const key of unfolding.unfold(parameter.constraint, scope)) {
    const keyed = (): Scope => new Map(scope).set(parameter, [key]);
    const origins = (): readonly Syntax[] =>
      follow(unfolding, key, () => {
        const [object] = accessedIn(unfolding, node.type).flatMap((each) => unfolding.unfold(each, keyed()));
        return (
          (object &&
            insideOfAccessed(unfolding, object)
              .members.get(String(literalOf(key)))
              ?.origins()) ??
          []
        );
      });
    const value: Member = { node, hint: () => unfolding.unfold(node.type, keyed()), origins };
    for (const renamed of node.nameType ? unfolding.unfold(node.nameType, keyed()) : [key]) {
      const name = literalOf(renamed);
      if (name !== undefined) inside.members.set(String(name), value);
      else inside.index = { key: { node, hint: () => [key], origins }, value };
    }
  }
}

function insideAtom(unfolding: Unfolding, { node, scope = NO_SCOPE, entity, args = [] }: Atom): Inside {
  const { compiler } = unfolding.session;
  const inside: Inside = { members: new Map() };
  const add = (holder: Syntax, read: () => void): void => {
    follow(unfolding, holder, () => [read()]);
  };
  if (node && compiler.kind(node) === "MappedType") addMapped(unfolding, inside, node, scope);
  else if (node) add(node, () => addMembers(unfolding, inside, node, scope));
  for (const declaration of entity ? compiler.declarationsOf(entity) : []) {
    add(declaration, () => {
      const bound = bind(unfolding, declaration, args);
      for (const base of basesOf(declaration)) addAll(unfolding, inside, unfolding.unfold(base, bound));
      addMembers(unfolding, inside, declaration, bound);
    });
  }
  return inside;
}

const both = (a: Member, b: Member): Member => ({
  node: b.node,
  hint: () => intersect(a.hint(), b.hint(), true),
  origins: () => [...a.origins(), ...b.origins()],
  parts: (a.parts ?? 1) + 1,
});

function merge(insides: Inside[]): Inside {
  const merged: Inside = { members: new Map() };
  for (const { members, index } of insides) {
    for (const [name, member] of members) {
      const earlier = merged.members.get(name);
      merged.members.set(name, earlier ? both(earlier, member) : member);
    }
    if (index)
      merged.index = { key: index.key, value: merged.index ? both(merged.index.value, index.value) : index.value };
  }
  return merged;
}

export function insideOf(unfolding: Unfolding, { atoms }: Choice): Inside {
  let inside = unfolding.insides.get(atoms);
  if (!inside) {
    const insides = atoms.map((atom) => insideAtom(unfolding, atom));
    inside = insides.length === 1 ? (insides[0] as Inside) : merge(insides);
    unfolding.insides.set(atoms, inside);
  }
  return inside;
}

/** As `insideOf`, for the `T` of a `T[K]`. That is unfolded anew for each key, and must not be listed anew too. */
export function insideOfAccessed(unfolding: Unfolding, choice: Choice): Inside {
  const { accessed, open, session } = unfolding;
  const holders = choice.atoms.flatMap(({ node, entity }) =>
    entity ? session.compiler.declarationsOf(entity) : (node ?? []),
  );
  // A type that is being followed shows no members, and that answer must not be kept.
  if (holders.some((holder) => open.has(holder))) return insideOf(unfolding, choice);
  const spelling = spellingOf(unfolding, choice, []);
  if (!accessed.has(spelling)) accessed.set(spelling, insideOf(unfolding, choice));
  return accessed.get(spelling) as Inside;
}

/** The items of the list that an interface or a class extends. */
function inheritedItems(unfolding: Unfolding, { entity, args = [] }: Atom): readonly Hint[] {
  const declarations = entity ? unfolding.session.compiler.declarationsOf(entity) : [];
  return declarations.flatMap((declaration) =>
    follow(unfolding, declaration, () =>
      basesOf(declaration)
        .flatMap((base) => unfolding.unfold(base, bind(unfolding, declaration, args)))
        .flatMap((base) => itemsOf(unfolding, base)),
    ),
  );
}

/** One hint for each element of a tuple, or for each type argument of an array, a set or a map. */
export function itemsOf(unfolding: Unfolding, { atoms }: Choice): readonly Hint[] {
  const { compiler } = unfolding.session;
  const list = atoms.find(({ key }) => key === "Array" || key === "tuple" || key === "Set" || key === "Map");
  if (!list) return atoms.flatMap((atom) => inheritedItems(unfolding, atom));
  const { node, scope, args = [] } = list;
  if (!node) return args;
  if (node.elementType) return [unfolding.unfold(node.elementType, scope)];
  // A tuple that spreads itself, as `[H, ...Copy<R>]` does, is followed once.
  return follow(unfolding, node, () =>
    listOf(node.elements).flatMap((element) => {
      const kind = compiler.kind(element);
      const hint = unfolding.unfold(kind === "SpreadElement" ? element.expression : element, scope);
      const isSpread = kind === "RestType" || kind === "SpreadElement" || element.dotDotDotToken;
      return isSpread && hint[0] ? itemsOf(unfolding, hint[0]) : [hint];
    }),
  );
}
