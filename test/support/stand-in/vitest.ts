import { expect, onTestFinished } from "vitest";
import { type Script, type StandIn, startStandIn } from "./index.ts";

/** A stand-in that closes with the current test, and fails it if any request was refused. */
export async function standIn(script: Script): Promise<StandIn> {
  const api = await startStandIn(script);
  onTestFinished(async () => {
    await api.close();
    expect(api.refusals).toEqual([]);
  });
  return api;
}
