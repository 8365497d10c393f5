/** What can go wrong with a scripted model. */
import { fault, type ToolwrightError } from "./classes.ts";

export const invalidScript = (said: unknown): ToolwrightError =>
  fault(
    "invalid-script",
    `A scripted turn holds text and calls such as { tool: "add", args: { a: 1 } }, not ${JSON.stringify(said)}.`,
  );

export const scriptEnded = (request: number): ToolwrightError =>
  fault("script-ended", `The scripted model has no turn for request ${request}. Add one.`);
