#!/usr/bin/env node
/** The `toolwright` command. It exits with 0 on success, 1 for faults in the project and 2 for a wrong command line. */
import Module, { createRequire } from "node:module";
import { parseArgs } from "node:util";
import { didYouMean } from "../../runtime/spec/nearest.ts";
import { BuildError, printable } from "../project/report.ts";
import { COMMANDS, type Command, helpText } from "./commands.ts";
import { FLAGS, UsageError } from "./flags.ts";
import { printReports } from "./print.ts";

function parse(args: string[], { flags, operands }: Command): Parameters<Command["run"]> {
  const options = Object.fromEntries([...flags, "help" as const].map((flag) => [flag, FLAGS[flag]]));
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: operands !== undefined });
    return [values, positionals];
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

async function main([name, ...args]: string[]): Promise<number> {
  if (name === "--version" || name === "-v") {
    console.log(createRequire(import.meta.url)("toolwright/package.json").version);
    return 0;
  }
  if (name === undefined || name === "--help" || name === "-h" || name === "help") {
    console.log(helpText(args[0]));
    return 0;
  }
  const command = COMMANDS.get(name);
  if (!command) throw new UsageError(`There is no command "${name}".${didYouMean(name, COMMANDS.keys())}`);
  const [flags, operands] = parse(args, command);
  if (!flags.help) return command.run(flags, operands);
  console.log(helpText(name));
  return 0;
}

function exitCodeFor(error: unknown): number {
  if (error instanceof BuildError) return printReports(error.reports, process.stderr);
  if (error instanceof UsageError) {
    console.error(`${printable(error.message)}\nRun "toolwright --help" for the commands and their options.`);
    return 2;
  }
  // A system error, such as a folder that cannot be written, says all there is to say.
  if (!(error instanceof Error && "syscall" in error)) throw error;
  console.error(printable(error.message));
  return 1;
}

// From Node 22, later runs are spared the compiling of TypeScript's own code.
(Module as { enableCompileCache?(): void }).enableCompileCache?.();
// A reader that has seen enough, such as `head`, is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
process.exitCode = await main(process.argv.slice(2)).catch(exitCodeFor);
