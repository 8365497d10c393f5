/** How a typed Task's schema gets from the client to a worker. `schemaOf` is data, and other schemas are code. */
import { checksum } from "../../base/checksum.ts";
import { canonicalJson } from "../../base/plain-json.ts";
import { twinOutputs, unknownOutput } from "../../errors/temporal.ts";
import { SHAPE, schemaOf } from "../../toolbox/own-schema.ts";
import { jsonSchemaOf } from "../../tools/foreign-schema.ts";
import type { StandardSchema } from "../../tools/standard-schema.ts";
import type { OutputRef } from "./protocol.ts";

const checksumOf = (schema: StandardSchema): string => checksum("", canonicalJson(jsonSchemaOf(schema)));

export function outputRef(schema: StandardSchema): OutputRef {
  const shape = Reflect.get(Object(schema), SHAPE);
  return shape ? { compiled: JSON.stringify(shape) } : { checksum: checksumOf(schema) };
}

/** Gives the function that finds a run's schema. */
export function outputFinder(outputs: Readonly<Record<string, StandardSchema>>): (ref: OutputRef) => StandardSchema {
  const byName = new Map(Object.entries(outputs));
  const names = new Map<string, string>();
  for (const [name, schema] of byName) {
    const key = checksumOf(schema);
    const twin = names.get(key);
    if (twin !== undefined && byName.get(twin) !== schema) throw twinOutputs(twin, name);
    names.set(key, name);
  }
  return (ref) => {
    if ("compiled" in ref) return schemaOf(ref.compiled);
    const name = "name" in ref ? ref.name : names.get(ref.checksum);
    const schema = name === undefined ? undefined : byName.get(name);
    if (!schema) throw unknownOutput();
    return schema;
  };
}
