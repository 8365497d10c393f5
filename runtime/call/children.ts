/** Runs a call that has child calls, in place of a tool's function. */

import type { Usage } from "../model/port.ts";
import { addUsage, NO_USAGE } from "../model/usage.ts";
import { type Call, caught, type Outcome } from "../policies/policy.ts";
import type { Nesting, ParentCall } from "./nesting.ts";
import type { CallRequest, StepEvent, StepSettings } from "./step.ts";

/** A child's event as the parent's run sees it. */
function asChildEvent(event: StepEvent, parentId: string): StepEvent {
  const parent = event.parent === undefined ? parentId : `${parentId}/${event.parent}`;
  return "id" in event ? { ...event, id: `${parentId}/${event.id}`, parent } : { ...event, parent };
}

/** Collects what the children spend and show, over every attempt of one call. */
export class ChildRunner {
  usage: Usage = NO_USAGE;
  readonly shown: string[] = [];
  readonly #nesting: Nesting;
  readonly #request: CallRequest;

  constructor(nesting: Nesting, request: CallRequest) {
    this.#nesting = nesting;
    this.#request = request;
  }

  readonly run = async (call: Call): Promise<Outcome> => {
    try {
      const ending = await this.#nesting.run(call.args, this.#parentOf(call));
      if ("result" in ending) return { status: "done", result: ending.result, attempts: 1 };
      return { status: "suspended", ...ending, attempts: 1 };
    } catch (error) {
      return caught(error, "error", call.settings.signal, 1);
    }
  };

  #parentOf(call: Call): ParentCall {
    const outer: StepSettings = call.settings;
    const signal = call.getSignal();
    const settings: StepSettings = {
      ...outer,
      signal,
      approvedSignal: undefined,
      spend: undefined,
      onProgress: undefined,
      offered: undefined,
      stragglers: new Set(),
      // Once the call has timed out, its result has been given, and nothing may follow that.
      emit: (event) => void (signal.aborted || outer.emit?.(asChildEvent(event, call.id))),
    };
    return {
      callId: call.callId,
      settings,
      saved: this.#request.children?.saved,
      answers: this.#request.answers ?? {},
      addUsage: (usage) => {
        this.usage = addUsage(this.usage, usage);
      },
      show: (text) => void this.shown.push(text),
    };
  }
}
