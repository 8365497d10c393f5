/** What the first phase hands on: what to compile, and where its spec goes. */
import { withKitOptions } from "../../runtime/spec/merge.ts";
import type { LiteralOptions } from "../../runtime/spec/spec.ts";
import { type Refusal, SPEC_VERSION } from "../../runtime/spec/spec.ts";
import type { Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import type { Diagnostic, Slot } from "../result.ts";
import type { Trace } from "./trace.ts";
import type { Mark } from "./written-options.ts";
import { asKitOptions, asOwnOptions, literalsOf, type WrittenOptions } from "./written-options.ts";

/** One function that is to be a tool. */
export interface ToolRequest {
  /** The key of a kit's method. A function takes the name of the declaration whose comment describes it. */
  method?: string;
  /** Where a fault is reported that has no place of its own. */
  at: Syntax;
  type: Type;
  source: Trace;
  /** The declaration that is marked as this tool, or the member that its object holds it in. */
  declaration?: Syntax | undefined;
  /** Set when the spec is emitted where `declaration` is written. */
  isDeclaredHere?: boolean;
  mark: Mark;
  /** Set when `mark` is that of a function which this one was bound or made from. */
  isMarkBorrowed?: boolean;
  /** The options of each `tool(fn, options)` around it. All layers come innermost first. */
  added: WrittenOptions[];
  /** Its class tags, its constructor's options and those of `tool(instance, options)`. */
  kitLayers: WrittenOptions[];
  /** The options of each `tool([...], options)` around it. */
  groups: WrittenOptions[];
  /** Where `toolwright list` shows it, if it does. */
  listedAt?: Syntax | undefined;
  /**
   * Which faults fail the build. `"options"` leaves the rest to the runtime, as the function may have a spec that the
   * build cannot see. A request stands for the same tool elsewhere, whose faults are not reported twice.
   */
  reports: "all" | "options" | "none" | ToolRequest;
  /** Added to each error's message. */
  otherFix?: string | undefined;
}

export interface KitRequest {
  kit: string;
  methods: Map<string, ToolRequest | Refusal>;
  unmarked?: string[];
  options?: LiteralOptions;
}

/** A call of `schemaOf<T>()`. */
interface TypeRequest {
  call: Syntax;
}

export interface Finding {
  /** What to emit, and where. */
  emit?: { slot: Slot; subject: ToolRequest | KitRequest | TypeRequest | Refusal };
  /** Tools whose spec is emitted elsewhere, as they are here. */
  others?: ToolRequest[];
  faults?: Diagnostic[];
  /** An entry of an Agent's tool list, whose `deps` must fit the Agent's. */
  onAgent?: { agent: Syntax; entry: Syntax } | undefined;
  /** The argument of `defineTool`, which needs no spec and can still lose a pause. */
  definedBy?: Syntax | undefined;
}

export const firstError = (faults: readonly Diagnostic[]): Diagnostic | undefined =>
  faults.find(({ severity }) => severity === "error");

export const refusal = ({ message }: Diagnostic): Refusal => ({ v: SPEC_VERSION, error: message });

export const isRequest = (subject: object): subject is ToolRequest => "source" in subject;

export function requestsIn({ emit, others = [] }: Finding): ToolRequest[] {
  const subjects = emit && "methods" in emit.subject ? [...emit.subject.methods.values()] : [emit?.subject ?? {}];
  return [...subjects.filter(isRequest), ...others];
}

/** The layers of a tool's own options that lie over its mark. */
export const layersOverMark = ({ added, kitLayers, method = "" }: ToolRequest): WrittenOptions[] => [
  ...added,
  ...kitLayers.flatMap(({ methods }) => methods.get(method) ?? []),
];

/** All options that are written for this tool alone. */
const ownOptionsOf = (request: ToolRequest): WrittenOptions =>
  asOwnOptions([request.mark.options, ...layersOverMark(request)]);

/** The options of its kit and its groups. */
const defaultsOf = ({ kitLayers, groups }: ToolRequest): WrittenOptions =>
  asKitOptions([...groups.toReversed(), ...kitLayers]);

/** A request with its layers of options merged, as the later phases read them. */
export interface Candidate extends ToolRequest {
  own: WrittenOptions;
  defaults: WrittenOptions;
  /** The known values that apply. */
  values: LiteralOptions;
  /** Set when the options have errors, so that what they would have said is not asked for as well. */
  isBroken: boolean;
}

export function candidateOf(request: ToolRequest): Candidate {
  const own = ownOptionsOf(request);
  const defaults = defaultsOf(request);
  const isBroken = !!firstError([...own.faults, ...defaults.faults]);
  const { options } = withKitOptions({ name: "", description: "", options: own.values }, defaults.values);
  return { ...request, own, defaults, values: isBroken ? {} : literalsOf(options), isBroken };
}
