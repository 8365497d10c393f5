/** The one table of tool options. The build checks what it can read with it, and the runtime checks the rest. */
import { didYouMean } from "./nearest.ts";

export const DOC_FORMATS = ["auto", "jsdoc", "google", "numpy", "sphinx"] as const;

/** A doc comment style. `"auto"` reads all four, also mixed. */
export type DocFormat = (typeof DOC_FORMATS)[number];

/** The portable form of a tool's name: some providers stop at 64 characters. */
export const TOOL_NAME = /^[\w-]{1,64}$/;

const SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };

/** Seconds, from a number of them or text such as `"500ms"`; `NaN` for anything else. JSON holds `Infinity` as text. */
export function toSeconds(duration: unknown): number {
  if (typeof duration === "number" || duration === "Infinity") return Number(duration);
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(ms|[smhd])$/.exec(isText(duration) ? duration : "") ?? [];
  return Number(amount) * Number(SECONDS[unit]);
}

const isText = (value: unknown): value is string => typeof value === "string";
const isFunction = (value: unknown): boolean => typeof value === "function";
const isFlag = (value: unknown): boolean => typeof value === "boolean";
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** What a value must be, in words, and the test for it. */
type Kind = readonly [expected: string, accepts: (value: unknown) => boolean];

const flag: Kind = ["true or false", isFlag];
const text: Kind = ["text that is not empty", (value) => isText(value) && value.trim() !== ""];
const names: Kind = ["a list of names", (value) => Array.isArray(value) && value.every(isText)];
const isRecord = (value: unknown, accepts: (entry: unknown) => boolean): boolean =>
  isObject(value) && !Array.isArray(value) && Object.values(value).every(accepts);
const callback: Kind = ["a function", isFunction];
const duration: Kind = ['seconds above 0, or text such as "500ms" or "2h"', (value) => toSeconds(value) > 0];
const toolName: Kind = ["1 to 64 ASCII letters, digits, _ or -", (value) => isText(value) && TOOL_NAME.test(value)];

/** Where options are written: on one tool, on a kit or an instance, or in the tsconfig entry. */
export type OptionPlace = "tool" | "kit" | "project";

const TOOL = ["tool"] as const;
const KIT = ["kit"] as const;
const BOTH = ["tool", "kit"] as const;
const ANYWHERE = ["tool", "kit", "project"] as const;

export const OPTIONS = {
  name: [toolName, TOOL],
  description: [text, TOOL],
  docstringFormat: [[DOC_FORMATS.join(", "), (value) => DOC_FORMATS.includes(value as DocFormat)], ANYWHERE],
  requireParameterDescriptions: [flag, ANYWHERE],
  strict: [flag, BOTH],
  instructions: [text, BOTH],
  addInstructions: [flag, BOTH],
  requiresConfirmation: [["true, false or a function", (value) => isFlag(value) || isFunction(value)], BOTH],
  requiresUserInput: [flag, BOTH],
  userInputFields: [names, BOTH],
  externalExecution: [flag, BOTH],
  showResult: [['true, false or "also"', (value) => isFlag(value) || value === "also"], BOTH],
  stopAfterToolCall: [flag, BOTH],
  sequential: [flag, BOTH],
  cacheResults: [flag, TOOL],
  cacheTtl: [duration, BOTH],
  cacheScope: [["text or a function", (value) => isText(value) || isFunction(value)], BOTH],
  cacheDir: [text, BOTH],
  cacheStore: [["a Keyv store", (value) => isObject(value) && isFunction(value.get) && isFunction(value.set)], BOTH],
  toolHooks: [
    [
      "{ before, after }, each a function",
      (value) =>
        isObject(value) &&
        Object.entries(value).every(([key, hook]) => /^(before|after)$/.test(key) && (!hook || isFunction(hook))),
    ],
    BOTH,
  ],
  preHook: [callback, BOTH],
  postHook: [callback, BOTH],
  maxRetries: [["a whole number, 0 or more", (value) => Number.isInteger(value) && (value as number) >= 0], BOTH],
  idempotent: [flag, TOOL],
  timeout: [duration, BOTH],
  deferLoading: [flag, BOTH],
  enabled: [callback, BOTH],
  expiresIn: [duration, BOTH],
  shareErrors: [
    [
      "true, false or a list of error classes",
      (value) => isFlag(value) || (Array.isArray(value) && value.every(isFunction)),
    ],
    BOTH,
  ],
  title: [text, TOOL],
  readOnly: [flag, BOTH],
  destructive: [flag, BOTH],
  pick: [names, TOOL],
  omit: [names, TOOL],
  fixed: [["{ path: value }", (value) => isRecord(value, () => true)], TOOL],
  describe: [["{ path: text }", (value) => isRecord(value, isText)], TOOL],
  methods: [["{ method: options }", (value) => isRecord(value, isObject)], KIT],
  include: [names, KIT],
  exclude: [names, KIT],
  prefix: [toolName, KIT],
} as const satisfies Record<string, readonly [Kind, readonly OptionPlace[]]>;

/** A doc tag and the tsconfig entry also take an option's name in snake_case. */
export const camelCase = (name: string): string =>
  name.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase());

export type OptionName = keyof typeof OPTIONS;

type AnyOptions = Partial<Record<OptionName, unknown>>;

/** What a paused call waits for: an approval, a person's values, or a result from elsewhere. */
export type PauseKind = "confirmation" | "input" | "external";

/** The options that say whether a tool pauses. */
export const PAUSE_OPTIONS = [
  "requiresConfirmation",
  "requiresUserInput",
  "userInputFields",
  "externalExecution",
] as const satisfies readonly OptionName[];

/** The pauses that `options` ask for. Valid options have at most one. */
export function pausesOf(options: AnyOptions): PauseKind[] {
  const kinds: PauseKind[] = [];
  if (options.requiresConfirmation) kinds.push("confirmation");
  if (options.requiresUserInput || options.userInputFields) kinds.push("input");
  if (options.externalExecution) kinds.push("external");
  return kinds;
}

/** Whether the author has thought of pausing, if only to switch it off. */
export const statesPause = (options: AnyOptions): boolean => PAUSE_OPTIONS.some((name) => options[name] !== undefined);

export interface OptionFault {
  option: string;
  /** Whole sentences that name the cause and the fix. */
  message: string;
}

const PLACE_NAMES = { tool: "a single tool", kit: "a kit or an instance", project: "the tsconfig entry" };

function valueFault(option: string, value: unknown, place: OptionPlace): string | undefined {
  if (!Object.hasOwn(OPTIONS, option)) {
    return `There is no option ${JSON.stringify(option)}.${didYouMean(option, Object.keys(OPTIONS))}`;
  }
  const [[expected, accepts], places]: readonly [Kind, readonly OptionPlace[]] = OPTIONS[option as OptionName];
  if (value === undefined) return undefined;
  if (!places.includes(place)) {
    return `"${option}" does not apply to ${PLACE_NAMES[place]}. Set it on ${PLACE_NAMES[places[0] as OptionPlace]}.`;
  }
  if (!accepts(value)) return `"${option}" must be ${expected}.`;
  if (option === "timeout" && Number.isFinite(value) && (value as number) >= 1000) {
    return `"timeout" counts seconds. Write "${value}ms", or "${value}s" if you mean it.`;
  }
  return undefined;
}

/** Every unknown, misplaced, ill-typed or contradictory option in `options`, whose names are camelCase. */
export function checkOptions(options: AnyOptions, place: OptionPlace): OptionFault[] {
  const faults: OptionFault[] = [];
  const add = (option: string, message: string | false | undefined): void => {
    if (message) faults.push({ option, message });
  };
  for (const [option, value] of Object.entries(options)) add(option, valueFault(option, value, place));
  const pauses = pausesOf(options);
  add(
    options.externalExecution ? "externalExecution" : "requiresConfirmation",
    pauses.length > 1 && `A tool has at most one pause, and this one has ${pauses.join(" and ")}. Keep one.`,
  );
  add(
    "userInputFields",
    options.requiresUserInput === false &&
      !!options.userInputFields &&
      '"userInputFields" contradicts "requiresUserInput: false". Remove one.',
  );
  add(
    "cacheResults",
    !!options.cacheResults && pauses.length > 0 && 'A tool that pauses cannot be cached. Remove "cacheResults".',
  );
  add("cacheStore", !!options.cacheDir && !!options.cacheStore && 'Give "cacheDir" or "cacheStore", not both.');
  return faults;
}
