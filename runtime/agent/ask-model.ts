/** The step "one turn of the model": the request, its middleware and its tries, and the events that they stream. */
import { untilAborted } from "../base/abort.ts";
import type { EventBody, StepSettings } from "../call/step.ts";
import { noReturn, unusableTurn } from "../errors/runs.ts";
import type { ModelCall, ModelChoice, NextModel } from "../loop/middleware.ts";
import type { RunState } from "../loop/state.ts";
import type { Turn } from "../loop/steps.ts";
import type { AssistantPart, Message } from "../model/messages.ts";
import type { Model, ModelReply, ModelTool } from "../model/port.ts";
import { addUsage, NO_USAGE } from "../model/usage.ts";
import { modelOf } from "./model-choice.ts";
import type { Setup } from "./setup.ts";

const MAX_TRIES = 3;
const WHOLE_STOPS = ["end", "tool-calls", "continue"];

/** The models that middleware has named as text, so that each keeps its connection. */
const namedModels = new Map<string, Model>();

function resolveModel(choice: ModelChoice): Model {
  if (typeof choice !== "string") return modelOf(choice);
  const model = namedModels.get(choice) ?? modelOf(choice);
  namedModels.set(choice, model);
  return model;
}

/** Some providers number each turn's calls afresh, but an id must name one call, as answers rest on it. */
class CallIds {
  readonly #messages: readonly Message[];
  #taken: Set<string> | undefined;
  /** By the provider's id: ours, for the calls that have been streamed. */
  readonly #streamed = new Map<string, string>();

  constructor(messages: readonly Message[]) {
    this.#messages = messages;
  }

  whileStreaming(given: string): string {
    const id = this.#streamed.get(given) ?? this.#take(given);
    this.#streamed.set(given, id);
    return id;
  }

  inTurn(given: string): string {
    const id = this.#streamed.get(given) ?? this.#take(given);
    this.#streamed.delete(given);
    return id;
  }

  #take(given: string): string {
    if (!this.#taken) {
      this.#taken = new Set();
      for (const { content } of this.#messages) {
        for (const part of content) if (part.type === "tool-call") this.#taken.add(part.id);
      }
    }
    const id = given && !this.#taken.has(given) ? given : `call_${crypto.randomUUID().slice(0, 13)}`;
    this.#taken.add(id);
    return id;
  }
}

class ModelStep {
  readonly #setup: Setup;
  readonly #state: RunState;
  readonly #onEvent: StepSettings["emit"];
  readonly #summaries: Turn["summaries"] = [];
  #usage = NO_USAGE;
  #ids: CallIds;
  /** The tools of the latest request. */
  #offered: readonly ModelTool[];
  #hasBegun = false;
  #hasEnded = false;
  /** Whether events have gone out that a new request must withdraw. */
  #hasStreamed = false;

  constructor(setup: Setup, state: RunState, onEvent: StepSettings["emit"]) {
    this.#setup = setup;
    this.#state = state;
    this.#onEvent = onEvent;
    this.#ids = new CallIds(state.messages);
    this.#offered = setup.offer.tools;
  }

  async run(): Promise<Turn> {
    let turn: Omit<Turn, "usage" | "summaries">;
    try {
      turn = this.#read(await this.#reply());
    } catch (error) {
      turn = { content: [], stop: "unknown", unoffered: [], failure: { error } };
    }
    if (this.#hasBegun) this.#emit({ type: "step-end", usage: { ...this.#usage } });
    this.#hasEnded = true;
    return { ...turn, usage: this.#usage, summaries: [...this.#summaries] };
  }

  async #reply(): Promise<ModelReply> {
    for (let tries = 1; ; tries++) {
      const reply = await untilAborted(this.#through(0, this.#request()), this.#setup.options.signal);
      if (!reply?.content) throw noReturn("model");
      if (reply.stop !== "retry" || tries === MAX_TRIES) return reply;
      this.#withdraw();
    }
  }

  #request(): ModelCall {
    const { model, settings, options, offer, output } = this.#setup;
    const { runId, step, system, messages } = this.#state;
    return {
      runId,
      step: step + 1,
      usage: addUsage(this.#state.usage, this.#usage),
      deps: options.deps,
      signal: options.signal,
      model,
      system: [settings.system, offer.instructions].filter(Boolean).join("\n\n"),
      runSystem: system,
      tools: offer.tools,
      messages,
      output: output?.schema,
      onDelta: (type, text) => {
        if (text) this.#stream({ type, text });
      },
      onToolInput: (id, tool, text) => {
        this.#stream({ type: "tool-input-delta", id: this.#ids.whileStreaming(id), tool, text });
      },
      saveSummary: (message, summary) => {
        const index = messages.indexOf(message);
        if (index >= 0) this.#summaries.push([index, summary]);
      },
    };
  }

  /** Sends `request` through the middleware from `index` on. */
  async #through(index: number, request: ModelCall): Promise<ModelReply> {
    const middleware = this.#setup.settings.use[index];
    if (!middleware) return this.#send(request);
    if (!middleware.model) return this.#through(index + 1, request);
    const next: NextModel = async (changed = request) => {
      const usage = addUsage(this.#state.usage, this.#usage);
      return this.#through(index + 1, { ...request, ...changed, usage, model: resolveModel(changed.model) });
    };
    return middleware.model(request, next);
  }

  /** A model gets neither `deps` nor the run's other facts. */
  async #send(call: ModelCall): Promise<ModelReply> {
    const { model, system, runSystem, tools, messages, output, signal, onDelta, onToolInput } = call;
    signal?.throwIfAborted();
    if (this.#hasStreamed) this.#withdraw();
    this.#begin();
    this.#offered = tools;
    const reply = await model.generate({ system, runSystem, tools, messages, output, signal, onDelta, onToolInput });
    this.#usage = addUsage(this.#usage, reply.usage);
    return reply;
  }

  #read({ content: given, stop, detail, cause }: ModelReply): Omit<Turn, "usage" | "summaries"> {
    if (!WHOLE_STOPS.includes(stop)) {
      return { content: given, stop, unoffered: [], failure: { error: unusableTurn(stop, detail, cause) } };
    }
    // A reply from a middleware's cache, or from a model that does not stream, is still seen.
    const unseen = this.#hasStreamed ? [] : given;
    for (const part of unseen) if (part.type === "text" && part.text) this.#stream({ type: "text", text: part.text });
    this.#begin();
    const unoffered: string[] = [];
    const content = given.map((part): AssistantPart => {
      if (part.type !== "tool-call") return part;
      const id = this.#ids.inTurn(part.id);
      if (!this.#offered.some(({ name }) => name === part.tool)) unoffered.push(id);
      return { ...part, id };
    });
    return { content, stop, unoffered };
  }

  #begin(): void {
    if (!this.#hasBegun) this.#emit({ type: "step-start" });
    this.#hasBegun = true;
  }

  #stream(event: EventBody): void {
    if (this.#setup.options.signal?.aborted) return;
    this.#begin();
    this.#hasStreamed = true;
    this.#emit(event);
  }

  #withdraw(): void {
    this.#emit({ type: "retry" });
    this.#hasStreamed = false;
    this.#ids = new CallIds(this.#state.messages);
  }

  #emit(event: EventBody): void {
    const { runId, step } = this.#state;
    if (!this.#hasEnded) this.#onEvent?.(Object.assign(event, { runId, step: step + 1 }));
  }
}

/** Never rejects. */
export function askModel(setup: Setup, state: RunState, emit: StepSettings["emit"]): Promise<Turn> {
  return new ModelStep(setup, state, emit).run();
}
