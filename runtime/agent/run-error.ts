import { shareAcrossCopies, ToolwrightError } from "../errors/classes.ts";
import type { FailedRun } from "../loop/run.ts";

/** A run that could not finish. `code` and the message come from its `cause`. */
export class RunError extends ToolwrightError {
  readonly #run: FailedRun;

  constructor(code: ToolwrightError["code"], cause: unknown, run: FailedRun) {
    super(code, cause instanceof Error ? cause.message : String(cause), { cause });
    this.#run = run;
  }

  /** Everything so far. Its `state` resumes without repeating a call. Logging the error does not print it. */
  get run(): FailedRun {
    return this.#run;
  }
}
shareAcrossCopies(RunError, "RunError");
