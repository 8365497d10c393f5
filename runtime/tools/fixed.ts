/** Puts a tool's `fixed` values into its arguments. Only a tool that has some loads this. */
import { emptyFixedValue } from "../errors/tools.ts";
import { copyOf, isPlain } from "../spec/copy.ts";
import { ITEMS, stepsOf } from "../spec/paths.ts";
import type { ToolArguments, ToolContext } from "./types.ts";

/** `holder` with `value` at the end of `steps`. An object on the way is made if it is absent, and a list is not. */
function withValue(holder: unknown, [step, ...rest]: readonly string[], value: unknown): unknown {
  if (step === undefined) return copyOf(value);
  if (step === ITEMS) return Array.isArray(holder) ? holder.map((item) => withValue(item, rest, value)) : holder;
  const object = isPlain(holder) ? holder : {};
  const inner = withValue(Object.hasOwn(object, step) ? object[step] : undefined, rest, value);
  return inner === undefined ? holder : { ...object, [step]: inner };
}

/** The arguments come in a box, as a property named `then` would otherwise be taken for a promise's. */
export async function withFixed(
  tool: string,
  fixed: object,
  given: ToolArguments,
  context: ToolContext,
): Promise<{ args: ToolArguments }> {
  let args = given;
  for (const [path, source] of Object.entries(fixed)) {
    const value: unknown = typeof source === "function" ? await source(context) : source;
    // A missing tenant or owner would otherwise widen the request.
    if (value === undefined) throw emptyFixedValue(tool, path);
    args = withValue(args, stepsOf(path), value) as ToolArguments;
  }
  // The call may have timed out while a value was looked up.
  context.signal.throwIfAborted();
  return { args };
}
