/** One attempt under its timeout. It ends on time, whether or not the tool heeds its signal. */
import { onAbort, raceTimer, TIMED_OUT } from "../base/abort.ts";
import { stillRunning, timedOut } from "../errors/calls.ts";
import { toSeconds } from "../spec/options.ts";
import { type Call, type Failure, failure, type Next, type Outcome, type Straggler } from "./policy.ts";

const DEFAULT_TIMEOUT_SECONDS = 30;

const isExclusive = (call: Call): boolean => !!call.definition.options.sequential || call.isApproved;

/** Within a turn, an exclusive call overlaps with none. In later turns, it still does not overlap with its own tool. */
function conflicts(call: Call, straggler: Straggler): boolean {
  if (!straggler.isExclusive && !isExclusive(call)) return false;
  return straggler.step === call.settings.step || straggler.name === call.definition.name;
}

/** Gives each straggler in the way its timeout once more. The failure, if one is still running then. */
async function waitForStragglers(call: Call, stragglers: Set<Straggler>): Promise<Failure | undefined> {
  for (const straggler of stragglers) {
    if (!conflicts(call, straggler)) continue;
    const ended = await raceTimer(straggler.ended, straggler.timeoutMs, call.settings.signal).catch(() => {});
    if (ended === TIMED_OUT) return failure("vetoed", stillRunning(straggler.name));
  }
  return undefined;
}

function addStraggler(call: Call, running: Promise<Outcome>, timeoutMs: number): void {
  const { stragglers, step } = call.settings;
  const ended = running.then(() => stragglers?.delete(straggler));
  const straggler: Straggler = { name: call.definition.name, step, isExclusive: isExclusive(call), timeoutMs, ended };
  stragglers?.add(straggler);
}

export async function timeout(call: Call, next: Next): Promise<Outcome> {
  const { definition, settings } = call;
  const blocked = settings.stragglers?.size ? await waitForStragglers(call, settings.stragglers) : undefined;
  if (settings.signal?.aborted) return failure("aborted", settings.signal.reason);
  if (blocked) return blocked;

  const seconds = toSeconds(definition.options.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  const deadline = performance.now() + seconds * 1000;
  const controller = new AbortController();
  let isLate = false;
  const timeOut = (): void => {
    isLate = true;
    controller.abort(timedOut(definition.name, seconds));
  };
  const running = next({
    ...call,
    getSignal: () => controller.signal,
    onProgress(value) {
      // A generator that never waits would starve the timer.
      if (performance.now() > deadline) timeOut();
      controller.signal.throwIfAborted();
      call.onProgress(value);
    },
  });
  // A tool that has already finished needs no timer and no listener, which would cost more than most such tools.
  if (!(running instanceof Promise)) return running;

  const stopListening = onAbort(settings.signal, () => controller.abort(settings.signal?.reason));
  try {
    const outcome = await raceTimer(running, seconds * 1000, settings.signal);
    if (outcome !== TIMED_OUT && !isLate) return outcome;
    timeOut();
    addStraggler(call, running, seconds * 1000);
    return failure("timeout", controller.signal.reason, 1);
  } catch (reason) {
    return failure("aborted", reason, 1);
  } finally {
    stopListening();
  }
}
