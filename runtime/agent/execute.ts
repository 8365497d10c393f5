/** Runs a session to its end, and turns whatever stops it into a `RunError` that has lost nothing. */
import { ToolwrightError } from "../errors/classes.ts";
import { loop } from "./loop.ts";
import type { Run } from "./run.ts";
import { RunError } from "./run-error.ts";
import type { Session } from "./session.ts";
import { withSnapshot } from "./snapshot.ts";
import { pendingIn } from "./state.ts";

const report = <const Fields extends object>(session: Session, fields: Fields) =>
  withSnapshot({ ...fields, pending: pendingIn(session.state.calls), toolCalls: session.toolCalls }, session);

/** With `mustFinish`, a pause is a failure: the caller wants only the answer. */
export async function execute(session: Session, mustFinish = false): Promise<Run<unknown>> {
  const { state, options } = session;
  try {
    const done = await loop(session);
    if (!done && mustFinish) {
      const names = pendingIn(state.calls).map(({ tool, kind }) => `"${tool}" (${kind})`);
      const fix = 'Pass "onPending", or use agent.run() and agent.resume().';
      throw new ToolwrightError("paused", `The run waits for an answer to ${names.join(", ")}. ${fix}`);
    }
    state.done = !!done;
    const run = await report(session, done ? { status: "done", ...done } : { status: "paused", output: undefined });
    session.emit({ type: "end", run });
    session.checkFault();
    return run;
  } catch (error) {
    const { unfinishedText } = session;
    const run = await report(session, { status: "failed", output: undefined, unfinishedText });
    if (options.signal?.aborted) throw new RunError("aborted", options.signal.reason, run);
    throw new RunError(error instanceof ToolwrightError ? error.code : "run-failed", error, run);
  }
}
