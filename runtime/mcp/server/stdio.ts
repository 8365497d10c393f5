/** Serving over stdio, where any stray byte on stdout would break the protocol. */
import { ToolwrightError } from "../../errors.ts";
import { loadServer, loadServerStdio } from "../sdk.ts";
import type { ServerFactory } from "./factory.ts";
import type { Serving } from "./serve.ts";

/** On `process.stdout`, so that two copies of toolwright agree. */
const RESERVED = Symbol.for("toolwright.stdout");

interface Reserved {
  /** Writes to the real stdout. */
  stream: NodeJS.WriteStream;
  isServing: boolean;
}

/** From now on, `console.log` and `process.stdout.write` go to stderr. It lasts: a tool can outlive its server. */
export function reserveStdout(): Reserved {
  const stdout: NodeJS.WriteStream & { [RESERVED]?: Reserved } = process.stdout;
  if (!stdout[RESERVED]) {
    const { write } = stdout;
    const get = (_: object, key: string | symbol): unknown => {
      const member = key === "write" ? write : Reflect.get(stdout, key);
      return typeof member === "function" ? member.bind(stdout) : member;
    };
    stdout[RESERVED] = { stream: new Proxy<NodeJS.WriteStream>(stdout, { get }), isServing: false };
    stdout.write = (...args: unknown[]): boolean => {
      Reflect.apply(process.stderr.write, process.stderr, args);
      // A stream that is piped here would wait for a "drain" that only stderr gets.
      return true;
    };
  }
  return stdout[RESERVED];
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
  const transport = new StdioServerTransport(process.stdin, reserved.stream);
  const handle = serveStdio(() => factory(sdk), { transport });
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
