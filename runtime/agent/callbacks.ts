/** Calls the user's `onEvent`, `onStep` and `onPending`. If one throws, the run fails, but running tools finish. */
import { untilAborted } from "../base/abort.ts";
import { callbackFailed, stopped } from "../errors/runs.ts";
import type { RunEvent, Step } from "../loop/run.ts";
import type { PendingCall, RunState } from "../loop/state.ts";
import { amend } from "../loop/transitions.ts";
import type { Message } from "../model/messages.ts";
import type { Answer } from "../tools/types.ts";
import type { Setup } from "./setup.ts";

export type Listener = (event: RunEvent<unknown>) => unknown;

export class Callbacks {
  readonly #setup: Setup;
  readonly #listeners: Listener[];
  /** A call that is answered in place takes two steps, and is announced by the first. */
  readonly #announced = new Set<string>();
  #failure: { error: unknown } | undefined;

  /** `watcher` sees the events beside the user's callbacks: a stream, the terminal or an outer run. */
  constructor(setup: Setup, watcher?: Listener) {
    this.#setup = setup;
    this.#listeners = [watcher, setup.settings.onEvent, setup.options.onEvent].filter((each) => each !== undefined);
  }

  get isWatched(): boolean {
    return this.#listeners.length > 0;
  }

  /** Never throws. What a listener throws, `check` does. */
  readonly emit = (event: RunEvent<unknown>): void => {
    if (event.type === "tool-call") {
      const key = `${event.step} ${event.id}`;
      if (this.#announced.has(key)) return;
      this.#announced.add(key);
    }
    for (const listener of this.#listeners) {
      try {
        const returned = listener(event);
        if (returned instanceof Promise) returned.catch(this.#fail);
      } catch (cause) {
        this.#fail(cause);
      }
    }
  };

  readonly #fail = (cause: unknown): void => {
    this.#failure ??= { error: callbackFailed("onEvent", cause) };
  };

  check(): void {
    if (this.#failure) throw this.#failure.error;
  }

  /** Awaits a callback, but no longer than the run lasts. */
  async #wait<Value>(name: string, callback: () => Value | Promise<Value>): Promise<Value> {
    const { signal } = this.#setup.options;
    signal?.throwIfAborted();
    this.check();
    try {
      return await untilAborted(callback(), signal);
    } catch (cause) {
      throw callbackFailed(name, cause);
    }
  }

  async onPending(call: PendingCall): Promise<Answer | undefined> {
    const { options, settings } = this.#setup;
    const onPending = options.onPending ?? settings.onPending;
    return (await this.#wait("onPending", () => onPending?.(call))) as Answer | undefined;
  }

  /** The Agent's and then the run's. `stepOf` gives what they may see of a state. */
  async onStep(
    given: RunState,
    stepOf: (state: RunState) => Step,
  ): Promise<{ messages: readonly Message[]; error?: unknown }> {
    let state = given;
    try {
      for (const { onStep } of [this.#setup.settings, this.#setup.options]) {
        const changes = onStep && (await this.#wait("onStep", () => onStep(stepOf(state))));
        if (changes?.messages) {
          const { replaceHistory } = await import("./history.ts");
          state = amend(state, { messages: replaceHistory(state.messages, changes.messages) });
        }
        if (changes?.stop) throw stopped("onStep");
      }
      return { messages: state.messages };
    } catch (error) {
      return { messages: state.messages, error };
    }
  }
}
