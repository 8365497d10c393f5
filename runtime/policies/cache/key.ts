/** What two calls must have in common to share a result. */
import { untilAborted } from "../../base/abort.ts";
import { optionError } from "../../errors/tools.ts";
import type { ToolDefinition } from "../../tools/definition.ts";
import { contextOf } from "../context.ts";
import type { Call } from "../policy.ts";
import { canonicalText } from "./snapshot.ts";

const ids = new WeakMap<object, number>();
let nextId = 1;

/** A number for an object, which holds within this process. */
export function idOf(value: object | undefined): number {
  if (!value) return 0;
  if (!ids.has(value)) ids.set(value, nextId++);
  return ids.get(value) as number;
}

function identityOf({ options, target, owner, method, spec, name, schema }: ToolDefinition): unknown[] {
  if (!options.cacheDir && !options.cacheStore) return [idOf(target), idOf(owner), name];
  const identity = [spec?.origin, method, name, Function.prototype.toString.call(target), schema];
  // A spec of version 1 has no `source`, and keeps the keys that its entries were stored under.
  return spec?.source ? [...identity, spec.source] : identity;
}

async function scopeOf(call: Call): Promise<string | undefined> {
  const { definition, settings } = call;
  const { cacheScope } = definition.options;
  if (typeof cacheScope !== "function") return cacheScope;
  const scope: unknown = await untilAborted(cacheScope(contextOf(call)), settings.signal);
  // A missing user id would otherwise put everyone who lacks one in the same scope.
  if (typeof scope === "string" && scope) return scope;
  throw optionError(definition.name, '"cacheScope" must return text that is not empty, such as a user id.');
}

/** Nothing when the arguments cannot be compared, as a schema library's transform can make them. */
export async function keyOf(call: Call): Promise<string | undefined> {
  const args = canonicalText(call.args);
  return args && JSON.stringify([identityOf(call.definition), await scopeOf(call)]) + args;
}
