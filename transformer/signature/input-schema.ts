/** Joins a function's parameters into the one object that the model fills in. */
import type { ParameterSource } from "../../runtime/spec/spec.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { type Draft, FIELD, objectDraft } from "../schema/draft.ts";
import { readWritten } from "../schema/index.ts";
import type { Reading } from "../schema/reading.ts";
import { resolve } from "../schema/recursion.ts";
import { applyDoc } from "../schema/tags.ts";
import { docOf } from "../source/comments.ts";
import { literalAt } from "../source/literals.ts";
import { isInstalled } from "../source/packages.ts";
import { locationOf } from "../source/text.ts";
import type { Parameter } from "./parameters.ts";

export interface Input {
  root: Draft & { properties: Record<string, Draft> };
  sources: ParameterSource[];
  /** The parameters that gave their properties instead of themselves. A destructured one has no name. */
  spread: (string | undefined)[];
}

const API_KEY = /^[\w.-]{1,64}$/;

function readParameter(reading: Reading, parameter: Parameter, tool: Syntax): Draft {
  const { session } = reading;
  const { name = "", type, declaration, written } = parameter;
  const isEditable = declaration?.name && !isInstalled(declaration.getSourceFile().fileName);
  const place = { path: name, at: isEditable ? (declaration.name as Syntax) : tool, level: 0, inferred: !written };
  const draft = readWritten(reading, type, written ?? declaration?.initializer, place);
  draft[FIELD] = { at: place.at, described: false };
  // The comment before a lone parameter without brackets is its function's.
  const doc = declaration && declaration.pos !== declaration.parent.pos ? docOf(session, declaration) : undefined;
  if (doc) applyDoc(reading, draft, doc, doc.description, doc.tags, place);
  const value = declaration?.initializer && literalAt(session.compiler, declaration.initializer);
  if (value !== undefined && parameter.name !== undefined) draft.default = value;
  return draft;
}

/** The properties of a plain object, with the defaults and comments of the pattern that destructures it. */
function spreadOf(reading: Reading, draft: Draft, { name, declaration }: Parameter): Draft | undefined {
  const { session } = reading;
  const object = resolve(reading, draft);
  const isNullable = name === undefined && Array.isArray(object.type);
  if ((object.type !== "object" && !isNullable) || object.additionalProperties !== false) return undefined;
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

/** `tool` is where a fault is reported when it has no place of its own. */
export function readInput(reading: Reading, parameters: readonly Parameter[], tool: Syntax): Input {
  const properties = new Map<string, Draft>();
  const required: string[] = [];
  const spread: Input["spread"] = [];
  const descriptions: string[] = [];
  const add = (name: string, draft: Draft, isRequired: boolean): void => {
    const report = (fault: "badKey" | "collidingNames"): void => {
      reading.faults.push(diagnose(fault, locationOf(draft[FIELD]?.at ?? tool), { tool: reading.tool, name }));
    };
    if (!API_KEY.test(name)) report("badKey");
    if (properties.has(name)) report("collidingNames");
    properties.set(name, draft);
    if (isRequired) required.push(name);
  };
  const isSole = parameters.filter(({ inject }) => !inject).length === 1;
  const sources = parameters.map((parameter): ParameterSource => {
    const { name, optional, rest, inject } = parameter;
    if (inject) return { inject };
    const faults = reading.faults.length;
    const draft = readParameter(reading, parameter, tool);
    const object = name === undefined || (isSole && !optional) ? spreadOf(reading, draft, parameter) : undefined;
    if (object) {
      const needed = new Set(object.required);
      for (const [key, each] of Object.entries(object.properties ?? {})) add(key, each, needed.has(key));
      if (draft[FIELD]?.described) descriptions.push(draft.description as string);
      spread.push(name);
      return isSole ? { all: true } : { pick: Object.keys(object.properties ?? {}) };
    }
    if (name !== undefined) add(name, draft, !optional && (!rest || !!draft.minItems));
    else if (reading.faults.length === faults) {
      reading.faults.push(diagnose("unnamedParameter", locationOf(draft[FIELD]?.at ?? tool), { tool: reading.tool }));
    }
    return rest ? { rest: name ?? "" } : (name ?? "");
  });
  const root = objectDraft([...properties], required) as Input["root"];
  if (descriptions.length > 0) root.description = descriptions.join("\n");
  return { root, sources, spread };
}
