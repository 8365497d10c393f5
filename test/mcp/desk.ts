/** The tools that every host is tried with. `toolwright mcp` also runs a copy of this file. */
import { type Int, type ToolContext, ToolError } from "../../runtime/index.ts";

export const SECRET = "PIN-4711";
export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

const done: string[] = [];

/** What has run since the last look. @tool */
export const ledger = (): string[] => done.splice(0);

/** Add days to a date. @tool */
export function later(at: Date, days: Int = 1): { at: Date } {
  return { at: new Date(at.getTime() + days * 86_400_000) };
}

/** Refund an order. @tool({ requiresConfirmation: true }) */
export function refund(order: string, cents: bigint): string {
  done.push(`refund ${order} ${cents + 0n}`);
  return "Refunded.";
}

/** Pay an order. @tool({ userInputFields: ["pin", "speed", "to"] }) */
export function pay(order: string, pin: Int, speed: "slow" | "fast" = "slow", to?: { zip: string }): string {
  done.push(`pay ${order} ${pin} ${speed} ${to?.zip}`);
  return "Paid.";
}

/** Scan a parcel. @tool({ externalExecution: true }) */
export function scan(parcel: string): string {
  done.push(`scan ${parcel}`);
  return "";
}

/** Show the user their PIN. @tool({ showResult: true }) */
export function* reveal(): Generator<string, string> {
  done.push("reveal");
  yield SECRET;
  return SECRET;
}

/** Count to three. @tool */
export async function* count(): AsyncGenerator<string, string> {
  for (const word of ["one", "two", "three"]) {
    yield word;
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  return "Counted.";
}

/** Wait for ever. @tool({ timeout: "1h" }) */
export async function* wait(signal: AbortSignal): AsyncGenerator<string> {
  signal.addEventListener("abort", () => done.push("aborted"));
  yield "waiting";
  await new Promise(() => {});
}

/** Ignore the signal. @tool({ timeout: "20ms" }) */
export const stall = (): Promise<void> => new Promise(() => {});

/** Draw a pixel. @tool */
export const draw = (): Blob =>
  new Blob([Uint8Array.from(atob(PIXEL), (each) => each.charCodeAt(0))], { type: "image/png" });

/** Fail. @tool */
export function fail(openly: boolean): never {
  throw openly ? new ToolError("No such order.") : new TypeError(`postgres://admin:${SECRET}@db`);
}

/** Name the caller. @tool */
export const whoami = (context: ToolContext): unknown => context.deps ?? "nobody";

/** Takes values of awkward shapes. @tool */
export function awkward(input: {
  cell: [string, number];
  stock: Record<string, number>;
  extra: Record<string, unknown>;
  size: "auto" | 1 | 2;
  site: URL;
  /** @maximum 5 */
  stars?: number;
  list: unknown[];
}): string {
  return input.site.host;
}
