/** The options of `connectMcp`, and their checks. */
import { checkNames } from "../../../base/check-names.ts";
import { invalidOptions } from "../../../errors/mcp.ts";
import { OPTIONS } from "../../../spec/options.ts";
import type { JsonSchema } from "../../../spec/spec.ts";
import { validOptions } from "../../../tools/definition.ts";
import type { Duration, KitOptions, ToolOptions } from "../../../tools/tool-options.ts";

/** A form that a server wants the user to see. */
export interface McpQuestion {
  message: string;
  /** An object schema of flat fields. It has none where the server only wants a yes. */
  requestedSchema: JsonSchema;
}

/** The user's reply to an `McpQuestion`. */
export type McpReply =
  | { action: "accept"; content?: Record<string, string | number | boolean | string[]> }
  | { action: "decline" | "cancel" };

/** A tool as its server lists it. The annotations are the server's own claims. */
export interface McpListedTool {
  name: string;
  title?: string;
  description?: string;
  inputSchema: object;
  outputSchema?: object;
  annotations?: {
    title?: string;
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    idempotentHint?: boolean;
    openWorldHint?: boolean;
  };
  _meta?: Record<string, unknown>;
}

export type ChosenOptions = Record<string, ToolOptions> | ((tool: McpListedTool) => ToolOptions | undefined);

export interface Connection {
  /** A program to start, which speaks MCP over stdio. No shell reads it. */
  command?: string | undefined;
  args?: readonly string[] | undefined;
  /** The program gets these, and of this process's variables only a few such as `PATH` and `HOME`. */
  env?: Record<string, string | undefined> | undefined;
  cwd?: string | undefined;
  /** A server that speaks streamable HTTP. */
  url?: string | URL | undefined;
  headers?: Record<string, string> | undefined;
  /** Supplies tokens: the MCP SDK's `AuthProvider` or `OAuthClientProvider`. */
  authProvider?: { token(): unknown; onUnauthorized?: unknown } | { tokens(): unknown } | undefined;
  /** Makes every HTTP request, as for a proxy or a test. */
  fetch?: ((url: string | URL, init?: RequestInit) => Promise<Response>) | undefined;
  /** How long the server may take to start and to list its tools: 60 s by default. */
  connectTimeout?: Duration | undefined;
  /** Puts a server's form before the user. Without it, the server is told that this client cannot ask. */
  onElicit?: ((question: McpQuestion) => McpReply | Promise<McpReply>) | undefined;
}

/** Where the server is, and any option of a kit. `include`, `exclude` and `toolOptions` take the server's names. */
export interface ConnectMcpOptions extends Connection, KitOptions {
  /** Options for single tools: by name, or as a function of each listed tool. */
  toolOptions?: ChosenOptions | undefined;
}

function faultOf({ command, args, env, cwd, url, headers, authProvider, fetch }: Connection): string | undefined {
  if (!command === !url) return 'Give either "command", a program to start, or "url".';
  if (command && headers) return '"headers" is for "url". A program takes "env".';
  if (command && (authProvider || fetch)) return '"authProvider" and "fetch" are for "url".';
  if (fetch !== undefined && typeof fetch !== "function") return '"fetch" must be a function.';
  if (authProvider && typeof (Object(authProvider).token ?? Object(authProvider).tokens) !== "function") {
    return '"authProvider" must have a token() function, or be an OAuthClientProvider of the MCP SDK.';
  }
  if (args !== undefined && !Array.isArray(args)) return '"args" must be a list.';
  if (!url) return undefined;
  if (args || env || cwd) return '"args", "env" and "cwd" are for "command".';
  if (!/^https?:\/\//i.test(String(url)) || !URL.canParse(String(url))) return '"url" must be an http or https URL.';
  const { username, password } = new URL(url);
  if (username || password) return '"url" cannot hold credentials. Pass them in "headers".';
  try {
    new Headers(headers);
  } catch {
    // The error quotes the value, which is likely a secret.
    return 'One of "headers" has a line break or another character that HTTP does not allow.';
  }
  return undefined;
}

/** Checks the options before anything is started, and sorts them. */
export function readOptions(options: ConnectMcpOptions): [Connection, KitOptions, ChosenOptions] {
  const { command, args, env, cwd, url, headers, ...others } = options ?? {};
  const { authProvider, fetch, connectTimeout, onElicit, toolOptions = {}, ...kit } = others;
  const connection = { command, args, env, cwd, url, headers, authProvider, fetch, connectTimeout, onElicit };
  checkNames("connectMcp", kit, [...Object.keys(connection), "toolOptions", ...Object.keys(OPTIONS)]);
  const fault = faultOf(connection);
  if (fault) throw invalidOptions("connectMcp", fault);
  validOptions({ timeout: connectTimeout }, "tool", "connectTimeout");
  return [connection, validOptions(kit, "kit", "connectMcp"), toolOptions];
}
