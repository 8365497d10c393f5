/** Runs the scripts of probes/. Each contender gets a process of its own, so that none shapes another's compiled code. */
import { type ChildProcess, execFileSync, fork } from "node:child_process";
import { benchFile } from "../projects/workspace.ts";
import { mapValues, medians } from "./sample.ts";

export interface FirstRequest {
  ms: number;
  mib: number;
  tools: { name: string; description: string; input_schema: object }[];
}

/** Starts the compiled `agent` in a new process; without one, starts bare Node. */
export function firstRequest(agent = ""): FirstRequest {
  // Linux hands a process's peak memory down to its child, so a small shell stands between.
  const command = ["-c", '"$@"; exit', "sh", process.execPath, benchFile("probes/first-request.js"), agent];
  return JSON.parse(execFileSync("sh", command, { encoding: "utf8", maxBuffer: Infinity }));
}

function nextMessage(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error(`A probe stopped: ${child.spawnargs.join(" ")}`));
    child.once("exit", fail).once("message", (value: number) => {
      child.off("exit", fail);
      resolve(value);
    });
  });
}

/** Starts `probe` once for each list of arguments. It sends one message when ready, then a sample for each that it gets. */
export async function warmMedians<Name extends string>(
  probe: string,
  args: Record<Name, string[]>,
  rounds: number,
): Promise<Record<Name, number>> {
  const children = mapValues(args, (list) => fork(benchFile(`probes/${probe}`), list, { execArgv: [] }));
  const all = Object.values<ChildProcess>(children);
  const sampler = (child: ChildProcess) => (): Promise<number> => {
    child.send("sample");
    return nextMessage(child);
  };
  try {
    await Promise.all(all.map(nextMessage));
    return await medians(mapValues(children, sampler), rounds);
  } finally {
    for (const child of all) child.kill();
  }
}
