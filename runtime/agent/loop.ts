/** The loop: ask the model, run its calls, and again, until there is an answer or a pause. */
import { ToolwrightError } from "../errors/classes.ts";
import { answerText, askModel } from "./ask-model.ts";
import { runCalls } from "./calls.ts";
import type { Session } from "./session.ts";
import { resultsOf, withSnapshot } from "./snapshot.ts";

/** The run's answer, boxed because a typed one may be `undefined`. */
export interface Done {
  output: unknown;
}

/** Returns nothing at a pause. Whenever it throws, `session.state` is fit to resume. */
export async function loop(session: Session): Promise<Done | undefined> {
  const { state, agent, options } = session;
  const { maxSteps = 50 } = agent;
  for (let steps = 0; ; steps++) {
    const isBetweenSteps = steps > 0 || state.calls.length > 0;
    if (state.calls.length > 0) {
      await runCalls(session);
      if (state.calls.some((call) => call.pause)) await (await import("./answers.ts")).askOnPending(session);
      session.check();
      if (state.calls.some((call) => !call.result)) return undefined;
      const done = await closeTurn(session);
      if (done) return done;
    }
    if (isBetweenSteps && (agent.onStep || options.onStep)) await steer(session);
    if (steps >= maxSteps) {
      const message = `The run has no answer after ${maxSteps} steps. Raise "maxSteps", or resume the error's run.state.`;
      throw new ToolwrightError("max-steps", message);
    }
    if (await askModel(session)) {
      const done = session.output ? await session.output.read(state) : withText(session, answerText(state.messages));
      if (done) return done;
    }
  }
}

/** Puts the turn's results into the conversation. A result of `stopAfterToolCall` ends the run, if it fits the task. */
async function closeTurn(session: Session): Promise<Done | undefined> {
  const { state } = session;
  const { calls } = state;
  state.messages.push(resultsOf(calls));
  state.shown = state.shown.concat(calls.flatMap((call) => call.result?.shown ?? []));
  state.calls = [];
  session.claim = undefined;
  for (const { tool, final, result } of calls) {
    if (final === undefined) continue;
    if (session.output) {
      const done = await session.output.accept(final);
      if (done) return done;
    } else if (session.toolbox.byName.get(tool)?.options.showResult) {
      session.answer = result?.text ?? "";
      return { output: state.shown.join("\n\n") };
    } else return withText(session, final as string);
  }
  return undefined;
}

function withText(session: Session, answer: string): Done {
  session.answer = answer;
  return { output: [...session.state.shown, answer].filter(Boolean).join("\n\n") };
}

async function steer(session: Session): Promise<void> {
  const { state } = session;
  for (const { onStep } of [session.agent, session.options]) {
    if (!onStep) continue;
    session.check();
    const step = await withSnapshot({ step: state.step }, session);
    const wish = await session.wait("onStep", () => onStep(step));
    if (wish?.messages) state.messages = (await import("./history.ts")).replaceHistory(state.messages, wish.messages);
    if (wish?.stop)
      throw new ToolwrightError("stopped", "onStep stopped the run. Resume the error's run.state to go on.");
  }
}
