import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { vi } from "vitest";

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a server in a process group of its own, and waits until it answers on `port`. */
export async function startServer(command: string[], cwd: string, port: number, env: object = {}) {
  const { ANTHROPIC_API_KEY: _, ...inherited } = process.env;
  const child = spawn(command[0], command.slice(1), {
    cwd,
    env: { ...inherited, NODE_ENV: "production", PORT: String(port), ...env },
    detached: true,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(child, "exit");
  const kill = async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    await exited;
  };
  const url = `http://127.0.0.1:${port}`;
  try {
    await vi.waitFor(() => fetch(url), { timeout: 120_000, interval: 200 });
  } catch (error) {
    await kill();
    throw error;
  }
  return { url, kill };
}
