/** Keeps stdout for the protocol, which any stray byte would break. */
import { syncBuiltinESMExports } from "node:module";
import { isPlain } from "../../../spec/copy.ts";

/** On `process.stdout`, so that two copies of toolwright agree. */
const RESERVED = Symbol.for("toolwright.stdout");

/** What a child process gets in place of our stdin and our stdout. */
const STAND_INS = ["ignore", 2];

export interface Reserved {
  /** Writes to the real stdout. */
  write(text: string): boolean;
  isServing: boolean;
}

/** An argument of a function that starts a process, with none of the protocol's streams in its `stdio`. */
function withoutOurStreams(argument: unknown): unknown {
  if (!isPlain(argument)) return argument;
  const streams = argument.stdio === "inherit" ? ["inherit", "inherit", "inherit"] : argument.stdio;
  if (!Array.isArray(streams)) return argument;
  const stdio = streams.map((stream, index) => {
    const descriptor = stream === "inherit" ? index : (stream?.fd ?? stream);
    return STAND_INS[descriptor] ?? stream;
  });
  return { ...argument, stdio };
}

/** Node cannot move a file descriptor, so each way to start a process is given other streams instead. */
function redirectChildren(): void {
  function wrap(owner: object, name: string): void {
    const start = Reflect.get(owner, name);
    Reflect.set(owner, name, function (this: unknown, ...args: unknown[]): unknown {
      return Reflect.apply(start, this, args.map(withoutOurStreams));
    });
  }
  // Not imported, so that a server on HTTP never loads it.
  const childProcess = process.getBuiltinModule("node:child_process");
  wrap(childProcess.ChildProcess.prototype, "spawn");
  for (const name of ["spawnSync", "execSync", "execFileSync"]) wrap(childProcess, name);
  syncBuiltinESMExports();
}

/** From now on, what this process and its children print goes to stderr. It lasts: a tool can outlive its server. */
export function reserveStdout(): Reserved {
  const stdout: NodeJS.WriteStream & { [RESERVED]?: Reserved } = process.stdout;
  if (!stdout[RESERVED]) {
    stdout[RESERVED] = { write: stdout.write.bind(stdout), isServing: false };
    stdout.write = (...args: unknown[]): boolean => {
      Reflect.apply(process.stderr.write, process.stderr, args);
      // A stream that is piped here would wait for a "drain" that only stderr gets.
      return true;
    };
    redirectChildren();
  }
  return stdout[RESERVED];
}
