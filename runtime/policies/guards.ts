/**
 * Guards fail closed. One that reads an argument which is not there, as after a rename, sees `undefined` and would let
 * everything through. So such reads are noticed.
 */
import { untilAborted } from "../base/abort.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import type { ToolArguments } from "../tools/types.ts";
import { contextOf } from "./context.ts";
import type { Call } from "./policy.ts";

/** What `await`, `JSON.stringify` and the matchers of test runners look for on any object. */
const PROBES = /^(then|toJSON|asymmetricMatch|nodeType|_isMockFunction|\$\$.*|@@.*)$/;

/** Whether `undefined` is the true value of an absent argument. */
function isSimplyAbsent({ schema, spec }: ToolDefinition, name: string): boolean {
  if (spec?.computed?.includes(name)) return false;
  if (schema.properties && Object.hasOwn(schema.properties, name)) return true;
  return !!(schema.additionalProperties ?? !schema.properties);
}

/** Runs a tool's own guard on `args`. `misread` is the first name that it read and could not know the value of. */
export async function watchReads(
  definition: ToolDefinition,
  args: ToolArguments,
  guard: () => unknown,
): Promise<{ verdict: unknown; misread: string | undefined }> {
  let misread: string | undefined;
  const original = Object.getPrototypeOf(args);
  // Only the names that `args` lacks reach its prototype. A proxy of `args` itself could not be cloned.
  const watcher = new Proxy(original ?? {}, {
    get(target, name, receiver) {
      const isArgument = typeof name === "string" && !(name in target) && !PROBES.test(name);
      if (isArgument && !isSimplyAbsent(definition, name)) misread ??= name;
      return Reflect.get(target, name, receiver);
    },
  });
  Reflect.setPrototypeOf(args, watcher);
  try {
    const verdict = await guard();
    return { verdict, misread };
  } finally {
    Reflect.setPrototypeOf(args, original);
  }
}

/** Asks the tool's `requiresConfirmation` function. Only `false` skips the pause, so a forgotten `return` still asks. */
export async function needsConfirmation(call: Call): Promise<boolean> {
  const { definition, args, settings } = call;
  const decide = definition.options.requiresConfirmation as (args: ToolArguments, context: unknown) => unknown;
  const guard = (): unknown => untilAborted(decide(args, contextOf(call)), settings.signal);
  // A kit's function serves many tools, and may read any name.
  if (definition.sharedConfirmation) return (await guard()) !== false;
  const { verdict, misread } = await watchReads(definition, args, guard);
  return verdict !== false || misread !== undefined;
}
