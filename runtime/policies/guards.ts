/**
 * Guards fail closed. One that reads an argument which is not there, as after a rename, sees `undefined` and would let
 * everything through. So such reads are noticed.
 */
import { untilAborted } from "../base/abort.ts";
import { type View, viewOf } from "../results/view.ts";
import { copyOf, isPlain } from "../spec/copy.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import type { ToolArguments } from "../tools/types.ts";
import { contextOf } from "./context.ts";
import type { Call } from "./policy.ts";

/** What `await`, `JSON.stringify` and the matchers of test runners look for on any object. */
const PROBES = /^(then|toJSON|asymmetricMatch|nodeType|_isMockFunction|\$\$.*|@@.*)$/;

/** One object among the arguments, at any depth. */
interface Holder {
  object: object;
  /** The keys that lead to it, each with a dot after it. */
  path: string;
  /** The only names that it can have, if its type is closed. */
  names: readonly string[] | undefined;
}

function* holdersIn(value: unknown, view: View | undefined, path: string): Generator<Holder> {
  if (!view) return;
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* holdersIn(item, view.item(index), `${path}${index}.`);
  } else if (isPlain(value)) {
    yield { object: value, path, names: view.keys };
    for (const [key, item] of Object.entries(value)) yield* holdersIn(item, view.property(key), `${path}${key}.`);
  }
}

function holdersOf({ schema, spec }: ToolDefinition, args: ToolArguments): Holder[] {
  if (spec) return [...holdersIn(args, viewOf(schema), "")];
  // A library's transforms can give nested values any shape.
  const isOpen = schema.additionalProperties ?? !schema.properties;
  return [{ object: args, path: "", names: isOpen ? undefined : Object.keys(schema.properties ?? {}) }];
}

/** Calls `onRead` with each name that is read from `object` and is not there. Returns a function that ends this. */
function watchAbsent(object: object, onRead: (name: string) => void): () => void {
  const original = Object.getPrototypeOf(object);
  // Only the names that the object lacks reach its prototype. A proxy of the object itself could not be cloned.
  const watcher = new Proxy(original ?? {}, {
    get(target, name, receiver) {
      if (typeof name === "string" && !(name in target) && !PROBES.test(name)) onRead(name);
      return Reflect.get(target, name, receiver);
    },
  });
  Reflect.setPrototypeOf(object, watcher);
  return () => Reflect.setPrototypeOf(object, original);
}

/** Runs a tool's own guard on `args`. `misread` is the first name that it read and could not know the value of. */
export async function watchReads(
  definition: ToolDefinition,
  args: ToolArguments,
  guard: () => unknown,
): Promise<{ verdict: unknown; misread: string | undefined }> {
  let misread: string | undefined;
  const stops = holdersOf(definition, args).map(({ object, path, names }) =>
    watchAbsent(object, (name) => {
      const isUnknown = names?.includes(name) === false;
      if (isUnknown || definition.spec?.computed?.includes(path + name)) misread ??= path + name;
    }),
  );
  try {
    const verdict = await guard();
    return { verdict, misread };
  } finally {
    for (const stop of stops.reverse()) stop();
  }
}

/** Asks the tool's `requiresConfirmation` function. Only `false` skips the pause, so a forgotten `return` still asks. */
export async function needsConfirmation(call: Call): Promise<boolean> {
  const { definition, settings } = call;
  // It is asked again after an approval, when an edit of its own would change what was shown.
  const args = copyOf(call.args);
  const decide = definition.options.requiresConfirmation as (args: ToolArguments, context: unknown) => unknown;
  const guard = (): unknown => untilAborted(decide(args, contextOf(call)), settings.signal);
  // A kit's function serves many tools, and may read any name.
  if (definition.sharedConfirmation) return (await guard()) !== false;
  const { verdict, misread } = await watchReads(definition, args, guard);
  return verdict !== false || misread !== undefined;
}
