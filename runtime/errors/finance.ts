/** The errors of the finance kit. What a model may read is a `ToolError`, and is made where it is thrown. */
import { fault, type ToolwrightError } from "./classes.ts";

export const yahooTooOld = (): ToolwrightError =>
  fault(
    "missing-package",
    "toolwright/finance needs yahoo-finance2 3.15 or later. Install it: npm install yahoo-finance2@3 (or @4 on Node 22)",
  );
