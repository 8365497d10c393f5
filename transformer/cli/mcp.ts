/** `toolwright mcp <file>`: runs the file through the register route, and serves the tools that it exports. */
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { parse } from "node:path";
import { pathToFileURL } from "node:url";
import { printable } from "../project/report.ts";
import { type Flags, UsageError } from "./flags.ts";

/** A flag would show the token to every user of the machine. */
const TOKEN_VARIABLE = "TOOLWRIGHT_MCP_TOKEN";

/** Another entry of this package. The runtime must be the very copy that the user's file imports. */
const built = (name: string): string =>
  new URL(`dist/${name}.js`, pathToFileURL(createRequire(import.meta.url).resolve("toolwright/package.json"))).href;

function httpOptions({ port, host }: Flags): object {
  if (port === undefined && host !== undefined) throw new UsageError("--host is for HTTP. Give --port too.");
  if (port === undefined) return {};
  if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new UsageError("--port must be a number from 0 to 65535.");
  const token = process.env[TOKEN_VARIABLE];
  return { port: Number(port), host, ...(token !== undefined && { token }) };
}

/** The runtime's advice names options, which the command line spells otherwise. */
const inOwnTerms = (message: string): string =>
  message
    .replace("Invalid options for serveMcp: ", "")
    .replace(/"token"( or "auth")?/, TOKEN_VARIABLE)
    .replace("Pass { deps } in the options.", 'Export them from the file as "deps".');

export async function mcp(flags: Flags, [file, ...others]: string[]): Promise<number> {
  if (file === undefined || others.length > 0) throw new UsageError("Name one file: toolwright mcp src/tools.ts");
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(`There is no file "${file}", seen from ${process.cwd()}.`);
  }
  const options = { name: parse(file).name, ...httpOptions(flags) };
  await import(built("register"));
  const { serveFile } = await import(built("mcp-file"));
  let status = 0;
  try {
    const server = await serveFile(pathToFileURL(file).href, options);
    if (server.url) console.error(`Serving MCP at ${server.url}`);
    await server.closed;
  } catch (error) {
    const { name, message } = Object(error);
    // A BuildError loses its class on the way from the hooks' thread.
    if (name !== "ToolwrightError" && !/\berror TS\d+: /.test(message)) throw error;
    console.error(printable(inOwnTerms(message).trimEnd()));
    status = 1;
  }
  // What the file has opened, such as a pool of connections, would keep the process alive with no client.
  await new Promise((resolve) => process.stderr.write("", resolve));
  return process.exit(status);
}
