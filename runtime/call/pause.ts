/** Decides whether a checked call pauses, and records what its answer will be bound to. */
import { checksum } from "../base/checksum.ts";
import { canonicalJson } from "../base/plain-json.ts";
import { needsConfirmation } from "../policies/guards.ts";
import { runBeforeHooks } from "../policies/hooks.ts";
import { type Call, caught, type Pause } from "../policies/policy.ts";
import { toJson } from "../results/json.ts";
import { type PauseKind, pausesOf, toSeconds } from "../spec/options.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import { fieldsOf } from "./arguments.ts";
import type { Prepared } from "./check.ts";

/** The last moment that a `Date` can hold. */
const MAX_TIME = 8.64e15;

const fingerprints = new WeakMap<ToolDefinition, string>();

/** Changes when a deploy changes what the tool's arguments mean. */
export function fingerprintOf(definition: ToolDefinition): string {
  const { description, schema, options, spec } = definition;
  // A `fixed` value is not shown, but it can say whose account is charged.
  const meaning = options.fixed ? [schema, toJson(options.fixed)] : schema;
  const defaults = spec?.defaults ?? "";
  const fingerprint = fingerprints.get(definition) ?? checksum(description, canonicalJson(meaning) + defaults);
  fingerprints.set(definition, fingerprint);
  return fingerprint;
}

export function pauseOf({ definition, args }: Call, kind: PauseKind): Pause {
  const pause: Pause = { kind, args: toJson(args) as Pause["args"], fingerprint: fingerprintOf(definition) };
  if (kind === "input") pause.fields = structuredClone(fieldsOf(definition));
  const expiresAt = Date.now() + toSeconds(definition.options.expiresIn) * 1000;
  if (expiresAt <= MAX_TIME) pause.expiresAt = new Date(expiresAt).toISOString();
  return pause;
}

/** For a tool that has a pause. Its `requiresConfirmation` function may let this call through. */
export async function pauseIfNeeded(call: Call): Promise<Prepared> {
  const { definition, args, settings } = call;
  const kind = pausesOf(definition.options)[0] as PauseKind;
  try {
    const isConditional = typeof definition.options.requiresConfirmation === "function";
    if (isConditional && !(await needsConfirmation(call))) return { status: "ready", args, call };
  } catch (error) {
    return { ...caught(error, "vetoed", settings.signal), args };
  }
  // The caller runs an external tool as soon as it is pending, so this is the last moment for a veto.
  const veto = kind === "external" ? await runBeforeHooks(call) : undefined;
  return veto ? { ...veto, args } : { status: "paused", args, pause: pauseOf(call, kind) };
}
