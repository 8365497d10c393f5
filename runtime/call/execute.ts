/** Runs a checked call through its policies, and the tool's own function at their centre. */
import { contextOf } from "../policies/context.ts";
import { type Call, caught, type Next, type Outcome, type Policy } from "../policies/policy.ts";
import { retry } from "../policies/retry.ts";
import { timeout } from "../policies/timeout.ts";
import { hasMethod } from "../results/kinds.ts";
import { DEFAULT_RESULT_CHARS } from "../results/result.ts";
import { copyOf } from "../spec/copy.ts";
import { hooksIn, invoke } from "../tools/definition.ts";
import { withinCall } from "../tools/guard.ts";

/** The policies that most programs never use load with the first call that does. */
const hooks: Policy = async (call, next) => (await import("../policies/hooks.ts")).hooks(call, next);
const cache: Policy = async (call, next) => (await import("../policies/cache/cache.ts")).cache(call, next);

/** A generator, another iterator, a stream or a pager; not a collection. */
function comesInPieces(value: unknown, { definition }: Call): value is AsyncIterable<unknown> {
  if (typeof value !== "object" || value === null || value === definition.owner) return false;
  return Symbol.asyncIterator in value || (Symbol.iterator in value && hasMethod(value, "next"));
}

async function awaitResult(returned: unknown, call: Call): Promise<unknown> {
  const value = await returned;
  if (!comesInPieces(value, call)) return value;
  const { readSource } = await import("../results/sources.ts");
  const isList = call.definition.spec?.returns?.schema.type === "array";
  return readSource(value, call.onProgress, call.settings.host.maxResultChars ?? DEFAULT_RESULT_CHARS, isList);
}

/** The outcome comes at once, with no promise, from a function that is not async. */
function runFunction(call: Call): Outcome | Promise<Outcome> {
  const { definition, args, settings } = call;
  const done = (result: unknown): Outcome => ({ status: "done", result, attempts: 1 });
  const failed = (error: unknown): Outcome => caught(error, "error", settings.signal, 1);
  try {
    return withinCall(definition, () => {
      // Its own copy, so that a tool which edits its arguments changes neither a retry nor the record of the call.
      const returned = invoke(definition, copyOf(args), () => contextOf(call));
      const isPending = Object(returned).then || comesInPieces(returned, call);
      return isPending ? awaitResult(returned, call).then(done, failed) : done(returned);
    });
  } catch (error) {
    return failed(error);
  }
}

/** Never rejects, and settles at once on an abort. */
export async function execute(call: Call, run: Next = runFunction): Promise<Outcome> {
  const { definition, settings } = call;
  const policies: Policy[] = [];
  for (const middleware of settings.host.use ?? []) {
    if (!middleware.tool) continue;
    const { asPolicy } = await import("../policies/middleware.ts");
    policies.push(asPolicy(middleware.tool.bind(middleware)));
  }
  if (definition.hooks.length > 0 || hooksIn(settings.host).length > 0) policies.push(hooks);
  if (definition.options.cacheResults) policies.push(cache);
  policies.push(retry, timeout);
  if (settings.signal?.aborted) return caught(settings.signal.reason, "aborted", settings.signal);
  return policies.reduceRight<Next>((next, policy) => (inner) => policy(inner, next), run)(call);
}
