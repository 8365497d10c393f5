import { prepare } from "../../agent/calls.ts";
import { execute } from "../../agent/execute.ts";
import type { PendingCall, Run } from "../../agent/run.ts";
import type { Session } from "../../agent/session.ts";
import type { OpenCall } from "../../agent/state.ts";
import type { Answer } from "../../tools/types.ts";
import { withKeyboard } from "./keyboard.ts";
import { type Ask, question } from "./questions.ts";
import { plain, Screen } from "./screen.ts";
import { View } from "./view.ts";

/** A tool's own schema can refuse what each field allows, and a slip at the keyboard must not end the run. */
async function untilItFits(session: Session, pending: PendingCall, ask: Ask, screen: Screen): Promise<Answer> {
  const call = session.state.calls.find(({ id }) => id === pending.id) as OpenCall;
  for (;;) {
    const answer = await question(pending, ask, screen);
    try {
      if ("input" in answer) await prepare(session, call, answer);
      return answer;
    } catch (error) {
      screen.line(screen.style("red", plain((error as Error).message)));
    }
  }
}

/** Runs a session on standard output. A terminal answers its pauses, unless `onPending` does. */
export async function print(session: Session): Promise<Run<unknown>> {
  const { agent, options, state } = session;
  const screen = new Screen(process.stdout);
  const view = new View(screen, !!agent.onToolError);
  session.watcher = (event) => view.show(event);
  if (!agent.onPending && process.stdout.isTTY && process.stdin.isTTY) {
    // An external call's result comes from a program, not from a person.
    options.onPending ??= (call) =>
      call.kind === "external"
        ? undefined
        : withKeyboard((ask) => untilItFits(session, call, ask, screen), options.signal);
  }
  try {
    const run = await execute(session, true);
    if (state.typed) view.showAnswer(run.output);
    else if (String(run.output).endsWith(session.answer) && state.shown.at(-1) !== session.answer)
      view.showAnswer(session.answer);
    return run;
  } finally {
    // A run that never reached the model has only its error to show.
    if (state.step + state.usage.inputTokens > 0) view.showUsage(state.usage);
  }
}
