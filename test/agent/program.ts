/** Runs the programs in programs/ as processes of their own. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { onTestFinished } from "vitest";
import { root } from "../support/packed.ts";

/** `script` gives a command a real pseudo-terminal. Linux's and BSD's take it differently. */
const onPseudoTerminal = (words: string[]): string[] =>
  process.platform === "linux"
    ? ["script", "-qec", words.map((word) => `'${word}'`).join(" "), "/dev/null"]
    : ["script", "-q", "/dev/null", ...words];

/** Builds a program for the current test, and returns a function that starts it with only the variables in `env`. */
export function program(name: string) {
  mkdirSync(join(root, ".cache"), { recursive: true });
  const outdir = mkdtempSync(join(root, ".cache/agent-"));
  onTestFinished(() => rmSync(outdir, { recursive: true }));
  const entryPoints = [join(root, "test/agent/programs", `${name}.ts`)];
  const settings = { bundle: true, splitting: true, format: "esm", target: "node20", packages: "external" } as const;
  buildSync({ entryPoints, outdir, ...settings });

  return (args: string[], env: object, inTerminal = false) => {
    const { XDG_STATE_HOME } = process.env;
    const words = [process.execPath, join(outdir, `${name}.js`), ...args];
    const [command, ...rest] = inTerminal ? onPseudoTerminal(words) : words;
    const child = spawn(command as string, rest, { env: { XDG_STATE_HOME, ...env } });
    onTestFinished(() => void child.kill());
    let output = "";
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding("utf8").on("data", (text) => (output += text));
    return { child, ended: once(child, "close").then(([code]) => ({ code, output })) };
  };
}
