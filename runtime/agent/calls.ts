/** Runs the calls of one turn. */
import { encodeOutcome, visibleResult } from "../call/encode.ts";
import { toJson, toText } from "../call/json.ts";
import type { Failure, ModelResult, Outcome, Pause, PreparedCall } from "../call/outcome.ts";
import { prepareCall } from "../call/prepare.ts";
import { ToolwrightError } from "../errors/classes.ts";
import { didYouMean } from "../spec/nearest.ts";
import type { BoundTool } from "../toolbox/bound-tool.ts";
import type { Answer } from "../tools/types.ts";
import { type Report, reportIn } from "./as-tool.ts";
import type { ToolCall } from "./run.ts";
import type { Session } from "./session.ts";
import { OUTCOME_UNKNOWN } from "./snapshot.ts";
import { copyJson, type OpenCall } from "./state.ts";

/** Brings a call to its result. Never rejects. */
export type Finish = () => Promise<ToolCall>;

type Ending = Pick<ToolCall, "args" | "status" | "result" | "error" | "reason" | "attempts">;

function close(session: Session, call: OpenCall, ending: Ending, result: ModelResult, durationMs: number): ToolCall {
  delete call.pause;
  call.result = result;
  const { id, tool } = call;
  const record = { id, tool, ...ending, ...(result.shown !== undefined && { shown: result.shown }), durationMs };
  session.emit({ type: "tool-result", ...record });
  return record;
}

/** Ends a call that never reaches a tool, with `text` for the model. */
export function refuse(
  session: Session,
  call: OpenCall,
  reason: Failure["reason"] | "unknown-tool",
  text: string,
): Finish {
  const error = new ToolwrightError(reason === "arguments" ? "invalid-arguments" : reason, text);
  const ending = { args: copyJson(call.input), status: "failed", reason, error, attempts: 0 } as const;
  return async () => close(session, call, ending, { isError: true, text }, 0);
}

/** Checks a call, and runs nothing. Throws only for an `answer` that does not fit. */
export async function prepare(session: Session, call: OpenCall, answer?: Answer): Promise<Finish | Pause> {
  const { agent, options, state, toolbox } = session;
  const tool = toolbox.byName.get(call.tool);
  if (!tool) {
    const text = `There is no tool ${JSON.stringify(call.tool)}.${didYouMean(call.tool, [...toolbox.byName.keys()])}`;
    return refuse(session, call, "unknown-tool", text);
  }
  if (call.malformed) {
    return refuse(session, call, "arguments", "The arguments are not a valid JSON object, so the call did not run.");
  }
  const reports: Report[] = [];
  const prepared = await prepareCall(tool, copyJson(call.input), {
    runId: state.runId,
    callId: call.id,
    deps: options.deps,
    signal: options.signal,
    answer,
    hooks: agent,
    onProgress(value) {
      const report = reportIn(value);
      if (report) reports.push(report);
      else session.emit({ type: "tool-progress", id: call.id, tool: call.tool, value });
    },
  });
  return prepared.status === "paused" ? prepared : () => finish(session, call, tool, prepared, reports);
}

async function finish(
  session: Session,
  call: OpenCall,
  tool: BoundTool,
  prepared: Exclude<PreparedCall, Pause>,
  reports: readonly Report[],
): Promise<ToolCall> {
  const began = performance.now();
  const outcome: Outcome = prepared.status === "ready" ? await prepared.run() : prepared;
  const durationMs = performance.now() - began;
  const result = await encodeOutcome(tool, outcome, session.agent);
  for (const { usage, shown } of reports) {
    session.count(usage);
    if (shown.length > 0) result.shown = shown.concat(result.shown ?? []).join("\n\n");
  }
  if (tool.options.stopAfterToolCall && outcome.status === "done" && !result.isError) {
    call.final = (session.output ? toJson : toText)(visibleResult(tool, outcome.result));
  }
  return close(session, call, outcome, result, durationMs);
}

/**
 * Starts, in the model's order, each call that is free to start, and waits for them all. `sequential` orders a call
 * against paused calls too, so what it holds back stays open until they are answered.
 */
export async function runCalls(session: Session): Promise<void> {
  const running: Promise<ToolCall>[] = [];
  let isAnyOpen = false;
  let isHeld = false;
  try {
    for (const call of session.state.calls) {
      if (call.result) continue;
      const sequential = !!session.toolbox.byName.get(call.tool)?.options.sequential;
      isHeld ||= sequential && isAnyOpen;
      let next: Finish | Pause | undefined = session.answered.get(call);
      if (next || !(isHeld || call.pause)) {
        if (sequential) await Promise.all(running);
        if (!session.announced.has(call)) {
          session.announced.add(call);
          session.emit({ type: "tool-call", id: call.id, tool: call.tool, args: copyJson(call.input) });
        }
        next ??= await prepare(session, call);
      }
      if (typeof next === "function") {
        if (session.claim && !call.pause && !(await session.claim(call)))
          next = refuse(session, call, "aborted", OUTCOME_UNKNOWN.text);
        running.push(next());
        if (sequential) await running.at(-1);
      } else {
        if (next) call.pause = (({ status: _, ...pause }) => pause)(next);
        isAnyOpen = true;
        isHeld ||= sequential;
      }
    }
  } finally {
    for (const call of running) session.toolCalls.push(await call);
  }
}
