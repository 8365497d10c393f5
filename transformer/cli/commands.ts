/** The table of commands, from which the command line is parsed and the help is written. */
import { FLAGS, type FlagName, type Flags } from "./flags.ts";

export interface Command {
  summary: string;
  flags: FlagName[];
  /** As the help shows them. A command without this takes none. */
  operands?: string;
  /** Gives the exit code. Each command loads its own code, so that it pays for no other. */
  run(flags: Flags, operands: string[]): Promise<number>;
}

export const COMMANDS = new Map<string, Command>(
  Object.entries<Command>({
    init: {
      summary: "Set up this folder for the build, run and test tools that it has",
      flags: ["project", "dry-run"],
      run: async (flags) => (await import("./init/init.ts")).init(flags),
    },
    build: {
      summary: "Compile the project and its tools, as tsc -b would",
      flags: ["project", "watch"],
      run: async (flags) => (await import("./build.ts")).compile("build", flags),
    },
    check: {
      summary: "Report errors in types and tools, and write nothing",
      flags: ["project", "watch"],
      run: async (flags) => (await import("./build.ts")).compile("check", flags),
    },
    list: {
      summary: "Show each tool as the model will see it, without running any code",
      flags: ["project", "json"],
      run: async (flags) => (await import("./list.ts")).list(flags),
    },
    mcp: {
      summary: "Serve the tools that a file exports to MCP clients",
      flags: ["port", "host"],
      operands: "<file>",
      run: async (flags, operands) => (await import("./mcp.ts")).mcp(flags, operands),
    },
  }),
);

function table(rows: string[][]): string {
  const width = Math.max(...rows.map(([left = ""]) => left.length));
  return rows.map(([left = "", right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

/** The help for one command, or else for all. */
export function helpText(name = ""): string {
  const command = COMMANDS.get(name);
  if (!command) {
    const commands = table([...COMMANDS].map(([each, { summary }]) => [each, summary]));
    const more = 'Run "toolwright <command> --help" for its options, or "toolwright --version".';
    return `Usage: toolwright <command> [options]\n\n${commands}\n\n${more}`;
  }
  const rows = [...command.flags, "help" as const].map((flag) => {
    const details = FLAGS[flag];
    return [`${"short" in details ? `-${details.short},` : "   "} --${flag} ${details.operand}`, details.help];
  });
  const usage = `Usage: toolwright ${name} [options] ${command.operands ?? ""}`.trimEnd();
  return `${usage}\n\n${command.summary}.\n\n${table(rows)}`;
}
