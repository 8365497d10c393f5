/** Temporal's development server, on loopback and in memory. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { root } from "./packed.ts";

const HOST = "127.0.0.1";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, HOST);
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** Starts a server, unless TEMPORAL_TEST_PORT names a server on loopback that is running already. */
export async function startTemporal(): Promise<{ address: string; stop(): Promise<void> }> {
  const { TEMPORAL_TEST_PORT } = process.env;
  if (TEMPORAL_TEST_PORT) return { address: `${HOST}:${Number(TEMPORAL_TEST_PORT)}`, stop: async () => {} };

  const port = await freePort();
  const flags = `--headless --ip ${HOST} --port ${port} --log-level never`;
  const args = `server start-dev ${flags} --dynamic-config-value frontend.enableServerVersionCheck=false`.split(" ");
  const PATH = [process.env.PATH, join(root, ".cache/temporal/bin")].join(delimiter);
  const env = { ...process.env, PATH, TEMPORAL_VERSION_CHECK_DISABLED: "1" };
  const server = spawn("temporal", args, { env, stdio: ["ignore", "pipe", "inherit"] });
  await once(server, "spawn").catch((cause) => {
    throw new Error('Temporal\'s command line was not found. Put it on the PATH, or run "bash .ci/install-temporal".', {
      cause,
    });
  });
  const exited = once(server, "exit");
  // It prints its address once its namespace is ready.
  await Promise.race([once(server.stdout, "data"), exited]);
  while (!(await isListening(port))) {
    if (server.exitCode !== null) throw new Error("Temporal's server did not start.");
    await delay(50);
  }
  return {
    address: `${HOST}:${port}`,
    async stop() {
      server.kill("SIGKILL");
      await exited;
    },
  };
}
