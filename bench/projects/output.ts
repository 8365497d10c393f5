/** Reads what a build wrote. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { node, secondsOf } from "../measuring/sample.ts";

export function outputOf(project: string): string {
  const folder = join(project, "dist");
  return readdirSync(folder)
    .map((file) => readFileSync(join(folder, file), "utf8"))
    .join("");
}

/** Text that only a generated JSON Schema brings into the output. */
export const SCHEMA = "additionalProperties";

/** Of a project with packages of its own, and the one that the others share. */
export function clearCache(project: string): void {
  for (const folder of [project, dirname(project)]) {
    rmSync(join(folder, "node_modules/.cache/toolwright"), { recursive: true, force: true });
  }
}

/** A job that times a clean build by `command`, and fails unless the output holds `proof`. */
export function timedBuild(project: string, command: string[], proof: string): () => number {
  return () => {
    rmSync(join(project, "dist"), { recursive: true, force: true });
    clearCache(project);
    const seconds = secondsOf(() => node(command, project));
    assert(outputOf(project).includes(proof), `The output of ${project} lacks "${proof}".`);
    return seconds;
  };
}
