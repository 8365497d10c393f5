/** `printDo` and `printRun`: a run on standard output. A terminal answers its pauses, unless `onPending` does. */
import { plain } from "../base/plain-text.ts";
import { type Ask, type Readline, withKeyboard } from "../hosts/terminal/keyboard.ts";
import { ALWAYS, question } from "../hosts/terminal/questions.ts";
import { Screen } from "../hosts/terminal/screen.ts";
import { View } from "../hosts/terminal/view.ts";
import type { Run } from "../loop/run.ts";
import { type RunState, toPending } from "../loop/state.ts";
import type { Waiting } from "../policies/policy.ts";
import type { Answer } from "../tools/types.ts";
import { checkAnswers, toolOf } from "./resume.ts";
import { type RunMode, Runner } from "./runner.ts";
import type { Launch, Setup } from "./setup.ts";

/** The tools that were approved for "always". That lasts as long as the program's own readline, or else for one run. */
const alwaysByReadline = new WeakMap<Readline, WeakSet<object>>();

function personAtTerminal(setup: Setup, screen: Screen, readline: Readline | undefined): RunMode["askPerson"] {
  const always = (readline && alwaysByReadline.get(readline)) ?? new WeakSet();
  if (readline) alwaysByReadline.set(readline, always);

  /** A tool's own schema can refuse what each field allows, and a slip at the keyboard must not end the run. */
  async function untilItFits(call: Waiting, state: RunState, ask: Ask): Promise<Answer> {
    for (;;) {
      const answer = await question(toPending(call), ask, screen);
      if (answer === ALWAYS) always.add(toolOf(setup, call) ?? {});
      try {
        if ("input" in answer) await checkAnswers(setup, state, { [call.id]: answer });
        return answer;
      } catch (error) {
        screen.line(screen.style("red", plain((error as Error).message)));
      }
    }
  }

  return async (call, state) => {
    const { kind, changed } = call.pause;
    // An external call's result comes from a program, not from a person.
    if (kind === "external") return undefined;
    if (kind === "confirmation" && !changed && always.has(toolOf(setup, call) ?? {})) return { approve: true };
    return withKeyboard((ask) => untilItFits(call, state, ask), setup.options.signal, readline);
  };
}

export async function print(
  launch: Launch,
  readline: Readline | undefined,
  mustFinish: boolean,
): Promise<Run<unknown>> {
  const { settings, options } = launch.setup;
  const screen = new Screen(process.stdout);
  const view = new View(screen, !!(settings.onToolError ?? settings.shareErrors));
  const canAsk = readline ?? (process.stdout.isTTY && process.stdin.isTTY);
  const mode: RunMode = { watcher: (event) => view.show(event), showsErrors: true, mustFinish };
  if (canAsk && !options.onPending && !settings.onPending) {
    mode.askPerson = personAtTerminal(launch.setup, screen, readline);
  }
  const runner = new Runner(launch, mode);
  try {
    return await runner.run();
  } finally {
    const { end } = runner;
    if (end?.status === "done") {
      const { value, text } = end.output;
      const isNew = String(value).endsWith(text) && end.state.shown.at(-1) !== text;
      if (end.state.typed) view.showAnswer(value);
      else if (isNew) view.showAnswer(text);
    }
    // A run that never reached the model has only its error to show.
    if (end && end.state.step + end.state.usage.inputTokens > 0) view.showUsage(end.state.usage);
  }
}
