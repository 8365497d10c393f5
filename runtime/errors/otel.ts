/** What can go wrong with tracing. */
import { fault, type ToolwrightError } from "./classes.ts";

export const oldOpenTelemetry = (): ToolwrightError =>
  fault(
    "missing-package",
    "toolwright/otel needs @opentelemetry/api 1.3 or later. Run: npm install @opentelemetry/api@1",
  );
