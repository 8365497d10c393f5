/** The hints for what a written object, list or tuple holds. */
import { listOf, type Syntax } from "../../compiler/syntax.ts";
import { basesOf } from "../../source/nodes.ts";
import { hasModifier } from "../../source/text.ts";
import { type Atom, type Choice, type Hint, intersect, NO_SCOPE, type Scope } from "./hints.ts";
import { bind, follow, type Inside, type Member, type Unfolding } from "./unfolding.ts";

function addMembers(unfolding: Unfolding, inside: Inside, holder: Syntax, scope: Scope): void {
  const { compiler } = unfolding.session;
  const member = (node: Syntax): Member => ({
    node,
    hint: () => unfolding.unfold(compiler.annotationsOf(node)?.type ?? node.initializer, scope),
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

function addMapped(unfolding: Unfolding, inside: Inside, node: Syntax, scope: Scope): void {
  const parameter = node.typeParameter as Syntax;
  for (const key of unfolding.unfold(parameter.constraint, scope)) {
    const keyed = (): Scope => new Map(scope).set(parameter, [key]);
    const value: Member = { node, hint: () => unfolding.unfold(node.type, keyed()) };
    for (const { atoms } of node.nameType ? unfolding.unfold(node.nameType, keyed()) : [key]) {
      const name = atoms.find((atom) => atom.value !== undefined)?.value;
      if (name !== undefined) inside.members.set(String(name), value);
      else inside.index = { key: { node, hint: () => [key] }, value };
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

function merge(insides: Inside[]): Inside {
  const merged: Inside = { members: new Map() };
  for (const { members, index } of insides) {
    for (const [name, member] of members) {
      const earlier = merged.members.get(name);
      merged.members.set(name, earlier ? { ...member, hint: () => intersect(earlier.hint(), member.hint()) } : member);
    }
    if (index) merged.index = index;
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

/** One hint for each element of a tuple, or for each type argument of an array, a set or a map. */
export function itemsOf(unfolding: Unfolding, { atoms }: Choice): Hint[] {
  const { compiler } = unfolding.session;
  const list = atoms.find(({ key }) => key === "Array" || key === "tuple" || key === "Set" || key === "Map");
  if (!list?.node) return list?.args ?? [];
  const { node, scope } = list;
  if (node.elementType) return [unfolding.unfold(node.elementType, scope)];
  return listOf(node.elements).flatMap((element) => {
    const kind = compiler.kind(element);
    const hint = unfolding.unfold(kind === "SpreadElement" ? element.expression : element, scope);
    const isSpread = kind === "RestType" || kind === "SpreadElement" || element.dotDotDotToken;
    return isSpread && hint[0] ? itemsOf(unfolding, hint[0]) : [hint];
  });
}
