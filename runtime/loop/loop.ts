/** The loop: ask the model, run its calls, and again, until there is an answer or a pause. It needs no platform. */
import type { Answers, ToolCall } from "../call/step.ts";
import { invalidOutput, maxStepsReached, tooManyContinuations } from "../errors/runs.ts";
import { answerText, finalOutput, jsonIn, type Output, textOf, textOutput } from "./output.ts";
import { runCalls } from "./scheduler.ts";
import { type RunState, waitingIn } from "./state.ts";
import type { Steps } from "./steps.ts";
import {
  addTurn,
  addUserText,
  amend,
  applyResults,
  closeTurn,
  finish,
  giveUpCalls,
  hasCalls,
  payForTurn,
} from "./transitions.ts";

const MAX_CONTINUATIONS = 10;
const MAX_CORRECTIONS = 2;

/** A call that changes each time that it is answered stays pending after this many questions. */
const MAX_QUESTIONS = 3;

/** Whatever the ending, `state` has lost nothing, and is fit to resume unless it is done. */
export type LoopEnd = { state: RunState; toolCalls: ToolCall[] } & (
  | { status: "done"; output: Output }
  | { status: "paused" }
  | { status: "failed"; error: unknown; unfinishedText: string }
);

/** One `run` or `resume`. This is the only holder of a state that changes. */
export class Loop {
  #state: RunState;
  readonly #steps: Steps;
  readonly #toolCalls: ToolCall[] = [];
  #unfinishedText = "";
  /** How often in a row the provider has paused the turn. */
  #continuations = 0;
  #corrections = 0;

  constructor(state: RunState, steps: Steps) {
    this.#state = state;
    this.#steps = steps;
  }

  /** Never rejects. `answers` must already have been found to fit. */
  async run(answers: Answers = {}): Promise<LoopEnd> {
    const toolCalls = this.#toolCalls;
    try {
      const output = await this.#untilAnswer(answers);
      if (!output) return { status: "paused", state: this.#state, toolCalls };
      return { status: "done", output, state: finish(this.#state), toolCalls };
    } catch (error) {
      return { status: "failed", error, unfinishedText: this.#unfinishedText, state: this.#state, toolCalls };
    }
  }

  /** Gives nothing at a pause. */
  async #untilAnswer(answers: Answers): Promise<Output | undefined> {
    const { maxSteps } = this.#steps;
    for (let turns = 0; ; turns++) {
      const isBetweenSteps = turns > 0 || this.#state.calls.length > 0;
      if (this.#state.calls.length > 0) {
        await this.#runCalls(turns === 0 ? answers : {});
        await this.#askPerson();
        this.#steps.check();
        if (this.#state.calls.some((call) => !call.result)) return undefined;
        const output = await this.#closeTurn();
        if (output) return output;
      }
      if (isBetweenSteps) await this.#betweenSteps();
      if (turns >= maxSteps) throw maxStepsReached(maxSteps);
      const hasAnswered = await this.#askModel();
      const output = hasAnswered ? await this.#readAnswer() : undefined;
      if (output) return output;
    }
  }

  /** Only a whole turn enters the conversation, so nothing of a cut or refused one can run. True if it is the answer. */
  async #askModel(): Promise<boolean> {
    this.#steps.check();
    const turn = await this.#steps.askModel(this.#state);
    this.#state = payForTurn(this.#state, turn);
    if (turn.failure) {
      this.#unfinishedText = textOf(turn.content);
      throw turn.failure.error;
    }
    // Before the turn enters the state, so that a store that fails leaves no unclaimed call in it.
    const taken = hasCalls(turn) ? await this.#steps.claimRound?.(this.#state) : undefined;
    this.#state = addTurn(this.#state, turn);
    if (taken) {
      this.#state = giveUpCalls(this.#state);
      throw taken.error;
    }
    this.#continuations = turn.stop === "continue" ? this.#continuations + 1 : 0;
    if (this.#continuations > MAX_CONTINUATIONS) throw tooManyContinuations(MAX_CONTINUATIONS);
    return turn.stop !== "continue" && this.#state.calls.length === 0;
  }

  async #runCalls(answers: Answers): Promise<void> {
    const { results, failure } = await runCalls(this.#state, answers, this.#steps);
    this.#state = applyResults(this.#state, results);
    for (const result of results) {
      if (result?.record) this.#toolCalls.push(result.record);
    }
    if (failure) throw failure.error;
  }

  /** Puts each waiting call to the person, and acts on each answer before the next question. */
  async #askPerson(): Promise<void> {
    const { askPerson } = this.#steps;
    if (!askPerson) return;
    const questions = new Map<string, number>();
    for (;;) {
      const next = waitingIn(this.#state.calls).find(({ id }) => (questions.get(id) ?? 0) < MAX_QUESTIONS);
      if (!next) return;
      this.#steps.check();
      const answer = await askPerson(next, this.#state);
      questions.set(next.id, answer ? (questions.get(next.id) ?? 0) + 1 : MAX_QUESTIONS);
      if (answer) await this.#runCalls({ [next.id]: answer });
    }
  }

  /** A result of `stopAfterToolCall` ends the run, if it fits the task. */
  async #closeTurn(): Promise<Output | undefined> {
    const { calls } = this.#state;
    const { checkOutput } = this.#steps;
    this.#state = closeTurn(this.#state);
    for (const call of calls) {
      if (call.final === undefined) continue;
      if (!checkOutput) return finalOutput(this.#state, call);
      const checked = await checkOutput(call.final);
      if (checked.ok) return { value: checked.value, text: "" };
    }
    return undefined;
  }

  async #betweenSteps(): Promise<void> {
    const { messages, error } = (await this.#steps.betweenSteps?.(this.#state)) ?? {};
    if (messages) this.#state = amend(this.#state, { messages });
    if (error) throw error;
  }

  /** A typed answer is always checked here, whatever the provider enforces. Nothing if the model must correct it. */
  async #readAnswer(): Promise<Output | undefined> {
    const text = answerText(this.#state.messages);
    const { checkOutput } = this.#steps;
    if (!checkOutput) return textOutput(this.#state, text);
    const json = jsonIn(text);
    const checked = json ? await checkOutput(json.value) : ({ ok: false, message: "It is not JSON." } as const);
    if (checked.ok) return { value: checked.value, text };
    const faults = checked.message;
    const request = `Your answer does not match the schema.\n${faults}\nGive the whole answer again, as JSON only.`;
    this.#state = addUserText(this.#state, request);
    this.#corrections++;
    if (this.#corrections > MAX_CORRECTIONS) throw invalidOutput(MAX_CORRECTIONS, faults);
    return undefined;
  }
}
