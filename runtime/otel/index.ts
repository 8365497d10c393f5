/** `toolwright/otel`: traces and metrics, by OpenTelemetry's GenAI conventions. */
export { type TelemetryOptions, telemetry } from "./telemetry.ts";
