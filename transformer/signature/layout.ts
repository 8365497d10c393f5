/** Which parameters give their properties to the root of the input, and which are not offered at all. */

import { docOf } from "../comments/attached.ts";
import type { Compiler } from "../compiler/port.ts";
import { listOf } from "../compiler/syntax.ts";
import { HOLDS_TRANSPORT, reasonToHide } from "../schema/credentials.ts";
import { type Draft, objectDraft } from "../schema/draft.ts";
import type { Reading } from "../schema/reading.ts";
import { resolve } from "../schema/recursion.ts";
import { applyDoc } from "../schema/tags.ts";
import { literalAt } from "../source/literals.ts";
import { isCallable, isObjectType, presentMembers } from "../source/nodes.ts";
import { isTransport } from "./credentials.ts";
import type { Parameter } from "./parameters.ts";

/** What providers take as the name of a property at the root. */
export const API_KEY = /^[\w.-]{1,64}$/;

/** Why an optional parameter is not offered, as far as that shows before its type is read. */
export function reasonsToSetAside(compiler: Compiler, parameters: readonly Parameter[]): Map<Parameter, string> {
  const reasons = new Map<Parameter, string>();
  for (const parameter of parameters.filter(({ isForeign, optional, inject }) => isForeign && optional && !inject)) {
    const isCallback = presentMembers(compiler, parameter.type).every((member) => isCallable(compiler, member));
    const reason = isCallback ? "it is a function" : reasonToHide(parameter.name ?? "");
    if (reason) reasons.set(parameter, reason);
  }
  for (const parameter of parameters) {
    if (parameter.hiddenBy) reasons.set(parameter, `it is marked @${parameter.hiddenBy}`);
  }
  const rest = parameters.filter((parameter) => !parameter.inject && !reasons.has(parameter));
  const last = rest.at(-1);
  if (last && isTransport(compiler, last, rest.length === 1)) {
    reasons.set(last, HOLDS_TRANSPORT);
  }
  return reasons;
}

/** The parameters whose properties may go to the root: a destructured one, and an object that is the only one. */
export function spreadable(compiler: Compiler, parameters: readonly Parameter[]): Set<Parameter> {
  const aside = reasonsToSetAside(compiler, parameters);
  const offered = parameters.filter((parameter) => !parameter.inject && !aside.has(parameter));
  const isSoleObject = ({ type, optional, rest, isForeign }: Parameter): boolean => {
    const [member, other] = presentMembers(compiler, type);
    const isObject = !!member && !other && isObjectType(compiler, member);
    return offered.length === 1 && isObject && !rest && (!optional || isForeign);
  };
  return new Set(offered.filter((parameter) => parameter.name === undefined || isSoleObject(parameter)));
}

/** The properties of a plain object, with the defaults and comments of the pattern that destructures it. */
export function spreadOf(
  reading: Reading,
  draft: Draft,
  { name, declaration, isForeign }: Parameter,
): Draft | undefined {
  const { session } = reading;
  const object = resolve(reading, draft);
  const isNullable = (name === undefined || isForeign) && Array.isArray(object.type);
  if ((object.type !== "object" && !isNullable) || object.additionalProperties !== false) return undefined;
  if (isForeign && !Object.keys(object.properties ?? {}).every((key) => API_KEY.test(key))) return undefined;
  const properties = new Map(Object.entries(object.properties ?? {}).map(([key, each]) => [key, { ...each }]));
  const required = new Set(object.required);
  for (const element of name === undefined ? listOf(declaration?.name?.elements) : []) {
    const path = (element.propertyName ?? element.name)?.text ?? "";
    const property = element.dotDotDotToken ? undefined : properties.get(path);
    if (!property) continue;
    const doc = docOf(session, element);
    if (doc) applyDoc(reading, property, doc, doc.description, doc.tags, { path });
    if (!element.initializer) continue;
    required.delete(path);
    const value = literalAt(session.compiler, element.initializer);
    if (value !== undefined) property.default = value;
  }
  return objectDraft([...properties], [...required]);
}
