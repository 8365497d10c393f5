import { execute } from "../agent/execute.ts";
import type { Run } from "../agent/run.ts";
import type { Session } from "../agent/session.ts";
import { withKeyboard } from "./keyboard.ts";
import { question } from "./questions.ts";
import { Screen } from "./screen.ts";
import { View } from "./view.ts";

/** Runs a session on standard output. A terminal answers its pauses, unless `onPending` does. */
export async function print(session: Session): Promise<Run<unknown>> {
  const { agent, options, state } = session;
  const screen = new Screen(process.stdout);
  const view = new View(screen, !!agent.onToolError);
  session.watcher = (event) => view.show(event);
  if (!agent.onPending && process.stdout.isTTY && process.stdin.isTTY) {
    // An external call's result comes from a program, not from a person.
    options.onPending ??= (call) =>
      call.kind === "external" ? undefined : withKeyboard((ask) => question(call, ask, screen), options.signal);
  }
  try {
    const run = await execute(session, true);
    if (state.typed) view.showAnswer(run.output);
    else if (String(run.output).endsWith(session.answer) && state.shown.at(-1) !== session.answer)
      view.showAnswer(session.answer);
    return run;
  } finally {
    view.showUsage(state.usage);
  }
}
