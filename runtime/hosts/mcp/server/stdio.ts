/** Serving over stdio. */
import type { Transport } from "@modelcontextprotocol/server";
import { stdioInUse } from "../../../errors/mcp.ts";
import { loadServer, loadServerStdio } from "../sdk.ts";
import type { ServerFactory } from "./factory.ts";
import type { Serving } from "./options.ts";
import { type Reserved, reserveStdout } from "./stdout.ts";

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
  if (reserved.isServing) throw stdioInUse();
  reserved.isServing = true;
  const [sdk, { serveStdio, StdioServerTransport }] = await Promise.all([loadServer(), loadServerStdio()]);
  const transport = Object.assign(new StdioServerTransport(), { send: senderOf(reserved) });
  const handle = serveStdio(() => factory.create(sdk, "stdio"), { transport });
  const closed = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      reserved.isServing = false;
      resolve(factory.close());
    };
  });
  return { url: "", closed, close: () => handle.close() };
}
