/** Serving over stdio, where any stray byte on stdout would break the protocol. */
import type { Transport } from "@modelcontextprotocol/server";
import { ToolwrightError } from "../../../errors/classes.ts";
import { loadServer, loadServerStdio } from "../sdk.ts";
import type { ServerFactory } from "./factory.ts";
import type { Serving } from "./serve.ts";

/** On `process.stdout`, so that two copies of toolwright agree. */
const RESERVED = Symbol.for("toolwright.stdout");

interface Reserved {
  /** Writes to the real stdout. */
  write(text: string): boolean;
  isServing: boolean;
}

/** From now on, `console.log` and `process.stdout.write` go to stderr. It lasts: a tool can outlive its server. */
export function reserveStdout(): Reserved {
  const stdout: NodeJS.WriteStream & { [RESERVED]?: Reserved } = process.stdout;
  if (!stdout[RESERVED]) {
    stdout[RESERVED] = { write: stdout.write.bind(stdout), isServing: false };
    stdout.write = (...args: unknown[]): boolean => {
      Reflect.apply(process.stderr.write, process.stderr, args);
      // A stream that is piped here would wait for a "drain" that only stderr gets.
      return true;
    };
  }
  return stdout[RESERVED];
}

/** The SDK's own `send` adds and removes listeners for each message, and makes a system call for each. */
function senderOf({ write }: Reserved): Transport["send"] {
  let held: string | undefined;
  const flush = (): void => {
    if (held) write(held);
    held = undefined;
  };
  return async (message) => {
    const line = `${JSON.stringify(message)}\n`;
    // Results that are ready right after another leave together. Progress cannot wait: its tool may keep the thread busy.
    if (held !== undefined && "result" in message) held += line;
    else {
      write((held ?? "") + line);
      if (held === undefined) process.nextTick(flush);
      held = "";
    }
  };
}

export async function serveOverStdio(factory: ServerFactory): Promise<Serving> {
  const reserved = reserveStdout();
  if (reserved.isServing) {
    const message =
      'This process already serves MCP over stdio. Give all the tools to one serveMcp call. A file that calls serveMcp is run by itself, not by "toolwright mcp".';
    throw new ToolwrightError("stdio-in-use", message);
  }
  reserved.isServing = true;
  const [sdk, { serveStdio, StdioServerTransport }] = await Promise.all([loadServer(), loadServerStdio()]);
  const transport = Object.assign(new StdioServerTransport(), { send: senderOf(reserved) });
  const handle = serveStdio(() => factory(sdk, "stdio"), { transport });
  const closed = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      reserved.isServing = false;
      resolve();
    };
  });
  return { url: "", closed, close: () => handle.close() };
}
