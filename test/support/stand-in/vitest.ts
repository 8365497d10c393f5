import { expect, onTestFinished } from "vitest";
import { type StandIn, startStandIn } from "./index.ts";

/** A stand-in that closes with the current test, and fails it if any request was refused. */
export async function standIn(...given: Parameters<typeof startStandIn>): Promise<StandIn> {
  const api = await startStandIn(...given);
  onTestFinished(async () => {
    await api.close();
    expect(api.refusals).toEqual([]);
  });
  return api;
}
