/** Takes answers to paused calls: each is checked, then claimed, and only then acted on. */
import { ToolwrightError } from "../errors/classes.ts";
import type { Answer } from "../tools/types.ts";
import { type Finish, prepare, refuse, runCalls } from "./calls.ts";
import type { Session } from "./session.ts";
import { type OpenCall, pendingIn } from "./state.ts";

const has = (answer: unknown, key: string): boolean => key in Object(answer);

export const isDenial = (answer: unknown): answer is { deny: string } => has(answer, "deny");

async function check(session: Session, call: OpenCall, answer: Answer): Promise<Finish> {
  if (!session.toolbox.byName.has(call.tool)) {
    if (isDenial(answer)) return refuse(session, call, "denied", `The call was denied. ${answer.deny}`);
    const message = `The paused call needs the tool "${call.tool}". Give it to the Agent, or in resume's "tools" option.`;
    throw new ToolwrightError("missing-tool", message);
  }
  const next = await prepare(session, call, answer);
  if (typeof next === "function") return next;
  throw new ToolwrightError("invalid-answer", `The call to "${call.tool}" needs an answer such as { approve: true }.`);
}

async function spend({ claim }: Session, call: OpenCall, answer: Answer): Promise<void> {
  if (!claim) return;
  const isFirst = await claim(call);
  // These run nothing, so they may also close, once, a call whose claimer crashed.
  const closes = has(answer, "result") || has(answer, "error");
  if (closes ? await claim(call, ":closed") : isFirst) return;
  throw new ToolwrightError(
    "already-answered",
    `The call ${call.id} to "${call.tool}" has already been answered, so this answer was not acted on.` +
      (closes ? "" : " If the process that took it crashed, close the call with { result } or { error }."),
  );
}

/**
 * Queues `answers` in `session.answered`. One that does not fit throws before any is spent. Claims follow the model's
 * order, so of two equal resumes one gets them all. If a later claim fails, the earlier ones stay queued.
 */
export async function takeAnswers(session: Session, answers: ReadonlyMap<OpenCall, Answer>): Promise<void> {
  const checked: [OpenCall, Answer, Finish][] = [];
  for (const [call, answer] of answers) checked.push([call, answer, await check(session, call, answer)]);
  for (const [call, answer, finish] of checked) {
    session.check();
    await spend(session, call, answer);
    session.answered.set(call, finish);
  }
}

/** Puts each paused call to `onPending` once, and acts on each answer before it asks the next. */
export async function askOnPending(session: Session): Promise<void> {
  const onPending = session.options.onPending ?? session.agent.onPending;
  if (!onPending) return;
  // An answer can only free calls that come after its own, so one pass meets them all.
  for (const call of session.state.calls) {
    const [pending] = pendingIn([call]);
    if (!pending) continue;
    session.check();
    const answer = await session.wait("onPending", () => onPending(pending));
    if (answer === undefined) continue;
    await takeAnswers(session, new Map([[call, answer]]));
    await runCalls(session);
  }
}
