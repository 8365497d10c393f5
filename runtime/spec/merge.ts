/** How layers of options combine. The build, `toolwright list` and the runtime all use these rules. */
import { type OptionName, PAUSE_OPTIONS, pausesOf } from "./options.ts";

type Predicate = (context: never) => unknown;

/** The options of a tool or a kit, with types for those that these rules read. */
export interface Layer extends Partial<Record<OptionName, unknown>> {
  name?: string | undefined;
  description?: string | undefined;
  prefix?: string | undefined;
  instructions?: string | undefined;
  include?: readonly string[] | undefined;
  exclude?: readonly string[] | undefined;
  methods?: { readonly [key: string]: Layer | undefined } | undefined;
  pick?: readonly string[] | undefined;
  omit?: readonly string[] | undefined;
  fixed?: object | undefined;
  describe?: object | undefined;
  enabled?: Predicate | undefined;
}

/** What options change of a tool. */
export interface Layered {
  name: string;
  description: string;
  options: Layer;
}

const joined = new WeakMap<Predicate, WeakMap<Predicate, Predicate>>();

/** The same two give the same function, so that a tool which is listed twice is still one tool. */
function both(one: Predicate, other: Predicate): Predicate {
  const known = joined.get(one) ?? new WeakMap<Predicate, Predicate>();
  const predicate = known.get(other) ?? (async (context) => (await one(context)) === true && other(context));
  joined.set(one, known.set(other, predicate));
  return predicate;
}

/** `over` replaces `under`, but what restricts a tool adds up. An option set to `undefined` is not given. */
export function mergeOptions(under: Layer, over: Layer): Layer {
  const { cacheDir, cacheStore, ...elsewhere } = under;
  const given = Object.entries(over).filter(([, value]) => value !== undefined);
  const merged: Layer = { ...(over.cacheDir || over.cacheStore ? elsewhere : under), ...Object.fromEntries(given) };
  if (over.requiresUserInput === false) delete merged.userInputFields;
  if (under.enabled && over.enabled) merged.enabled = both(under.enabled, over.enabled);
  if (under.omit && over.omit) merged.omit = [...under.omit, ...over.omit];
  if (under.fixed && over.fixed) merged.fixed = { ...under.fixed, ...over.fixed };
  if (under.describe && over.describe) merged.describe = { ...under.describe, ...over.describe };
  return merged;
}

/** As `mergeOptions`, but the pause of `pausing` stands if it has one. */
function mergeKeepingPause(under: Layer, over: Layer, pausing: Layer): Layer {
  const merged = mergeOptions(under, over);
  if (pausesOf(pausing).length === 0) return merged;
  for (const option of PAUSE_OPTIONS) {
    if (pausing[option] === undefined) delete merged[option];
    else merged[option] = pausing[option];
  }
  return merged;
}

/** A later layer replaces an earlier one's defaults. Of a pause, it can only turn "sometimes confirm" into "always". */
function mergeKitLayers(earlier: Layer, later: Layer): Layer {
  const isStricter = earlier.requiresConfirmation && later.requiresConfirmation === true;
  return mergeKeepingPause(earlier, later, isStricter ? later : earlier);
}

/** `tool` with options that are written for it alone. */
export function withOwnOptions<Tool extends Layered>(tool: Tool, options: Layer): Tool {
  const { name = tool.name, description = tool.description } = options;
  return { ...tool, name, description, options: mergeOptions(tool.options, options) };
}

/** A kit's layers as one. They come innermost first: class tags, the constructor's options, then `tool(...)`. */
export const kitOptionsOf = (layers: readonly Layer[]): Layer => layers.reduce(mergeKitLayers, {});

/** `tool` with the prefix and the defaults of its kit. A default never switches off the tool's own pause. */
export function withKitOptions<Tool extends Layered>(tool: Tool, kit: Layer): Tool {
  const { include, exclude, methods, instructions, prefix = "", ...defaults } = kit;
  return { ...tool, name: prefix + tool.name, options: mergeKeepingPause(defaults, tool.options, tool.options) };
}

/** The keys that a layer asks for by name, or `undefined` when it asks for all. */
export const namedKeys = ({ include, methods }: Layer): readonly string[] | undefined =>
  methods ? [...Object.keys(methods), ...(include ?? [])] : include;

/** Whether a layer of a kit keeps the tool under `key`. */
export const isChosen = (layer: Layer, key: string): boolean =>
  (namedKeys(layer)?.includes(key) ?? true) && !layer.exclude?.includes(key);

/** What the layers' `methods` hold for one tool. These count as the tool's own options. */
export const methodOptionsIn = (layers: readonly Layer[], key: string): Layer[] =>
  layers.flatMap(({ methods }) => (methods && Object.hasOwn(methods, key) && methods[key]) || []);

/** Text that is equal for options which narrow a schema alike, or `undefined` when they leave it whole. */
export function narrowingOf({ pick, omit, fixed, describe }: Layer): string | undefined {
  if (!pick && !omit && !fixed && !describe) return undefined;
  return JSON.stringify([pick, omit, Object.keys(fixed ?? {}).sort(), Object.entries(describe ?? {}).sort()]);
}
