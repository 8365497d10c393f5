/** Puts a tool's `fixed` values into its arguments. Only a tool that has some loads this. */
import { emptyFixedValue } from "../errors/tools.ts";
import { copyOf, isPlain } from "../spec/copy.ts";
import type { FixedSteps, ToolSpec } from "../spec/spec.ts";
import type { ToolArguments, ToolContext } from "./types.ts";

/** `holder` with `value` at the end of `steps`. An object on the way is made if it is absent, and a list is not. */
function withValue(holder: unknown, steps: FixedSteps, value: unknown): unknown {
  const [step, ...rest] = steps;
  if (step === undefined) return copyOf(value);
  if (Array.isArray(holder)) return holder.map((item) => withValue(item, step === null ? rest : steps, value));
  if (step === null) return holder;
  const object = isPlain(holder) ? holder : {};
  const inner = withValue(Object.hasOwn(object, step) ? object[step] : undefined, rest, value);
  return inner === undefined ? holder : { ...object, [step]: inner };
}

/** The arguments come in a box, as a property named `then` would otherwise be taken for a promise's. */
export async function withFixed(
  { name, options, spec }: { name: string; options: { fixed?: object | undefined }; spec?: ToolSpec | undefined },
  given: ToolArguments,
  context: ToolContext,
): Promise<{ args: ToolArguments }> {
  let args = given;
  for (const [path, source] of Object.entries(options.fixed ?? {})) {
    const value: unknown = typeof source === "function" ? await source(context) : source;
    // A missing tenant or owner would otherwise widen the request.
    if (value === undefined) throw emptyFixedValue(name, path);
    args = withValue(args, spec?.fixed?.[path] as FixedSteps, value) as ToolArguments;
  }
  // The call may have timed out while a value was looked up.
  context.signal.throwIfAborted();
  return { args };
}
