/** The errors of `toolwright/mcp`. A `ToolError`, and each text of `REFUSALS`, is read by a model in place of a result. */
import { fault, ToolError, type ToolwrightError } from "./classes.ts";

export const missingSdk = (name: string, cause: unknown): ToolwrightError =>
  fault("missing-package", `toolwright/mcp needs the package ${name}. Install it: npm install ${name}`, { cause });

export const unusableSdk = (name: string, lacking: string): ToolwrightError =>
  fault(
    "missing-package",
    `toolwright/mcp cannot use this version of ${name}, which has no "${lacking}". Install one that it can: npm install ${name}@2`,
  );

export const invalidOptions = (owner: string, problem: string): ToolwrightError =>
  fault("invalid-option", `Invalid options for ${owner}: ${problem}`);

export const cannotListen = (host: string, port: number | undefined, cause: { code?: string }): ToolwrightError =>
  fault(
    "cannot-listen",
    `The MCP server cannot listen on ${host}, port ${port} (${cause.code}). Choose another, or port 0 for any that is free.`,
    { cause },
  );

export const stdioInUse = (): ToolwrightError =>
  fault(
    "stdio-in-use",
    'This process already serves MCP over stdio. Give all the tools to one serveMcp call. A file that calls serveMcp is run by itself, not by "toolwright mcp".',
  );

export const noToolsInFile = (): ToolwrightError =>
  fault(
    "no-tools",
    "The file exports no tools. Export a function with @tool in its doc comment, tool(...), or an instance of a kit.",
  );

export const REFUSALS = {
  cannotAsk: "it needs an answer from the user, and this MCP client cannot ask for one (elicitation).",
  cannotShow: "it has a result for the user alone, and this MCP client cannot show one (elicitation).",
  noAnswer: "no answer came from the user.",
  noFit: "the user's answer did not fit, in three tries.",
};

/** `hasBegun` is set for a call that has made child calls. */
export const refusedCall = (tool: string, why: string, hasBegun = false): string =>
  hasBegun
    ? `"${tool}" stopped part way, and some of it may have taken effect: ${why}`
    : `"${tool}" did not run: ${why}`;

export const SPENT_ANSWER =
  "This answer was already used, has expired or is for another call, so nothing ran now. An earlier request may have run the call.";

export const NOT_SHOWN = "Done. The result is for the user alone, and could not be shown.";

export const unstructuredResult = (why: string): string =>
  `The call ran, so do not repeat it. Its result ${why}, and follows as text.`;

export const resultMissesType = (tool: string, faults: string): string =>
  `toolwright: a result of "${tool}" does not fit its return type, so the MCP client got it as an error. Correct the type or the result: ${faults}`;

export const skippedTools = (server: string, reasons: readonly string[]): string =>
  `toolwright: these tools of ${server} cannot be used, and are left out: ${reasons.join("; ")}`;

export const listNotUpdated = (server: string, reason: string): string =>
  `toolwright: the tools of ${server} could not be updated, and stay as they were: ${reason}`;

function whyNoConnection(cause: unknown, hasCwd: boolean): string {
  const { code, name, status, message, cause: below } = Object(cause);
  if (code === "ENOENT") {
    return `There is no such program${hasCwd ? ', or no such "cwd"' : ""}. "command" is the program alone; its arguments go in "args".`;
  }
  if (status === 401 || status === 403)
    return `It answered ${status}. Check the credentials in "headers" or "authProvider".`;
  if (name === "UnauthorizedError")
    return 'It wants a login. Complete the one that "authProvider" began, and connect again.';
  if (code === "REQUEST_TIMEOUT" || name === "TimeoutError") return 'It did not answer within "connectTimeout".';
  return [message, below?.code].filter(Boolean).join(": ");
}

export const cannotConnect = (server: string, cause: unknown, hasCwd: boolean): ToolwrightError =>
  fault("mcp-connect", `Could not connect to ${server}. ${whyNoConnection(cause, hasCwd)}`, { cause });

export const connectionClosed = (): ToolError =>
  new ToolError("The connection to the MCP server is closed, so the call was not run.");

export const serverUnreachable = (cause: unknown): ToolError =>
  new ToolError("The MCP server cannot be reached, so the call did not run.", { cause });

export const serverRefused = (status: number, cause: unknown): ToolError =>
  new ToolError(`The MCP server refused the request (HTTP ${status}), so the call did not run.`, { cause });

export const remoteToolChanged = (): ToolError =>
  new ToolError("The MCP server has changed this tool since the run began, so the call did not run.");

export const unreadableResult = (cause: unknown): ToolError =>
  new ToolError("The call ran, but the MCP server's result could not be read. Do not repeat the call.", { cause });

export const serverStopped = (cause: unknown): ToolError =>
  new ToolError("The MCP server stopped or did not answer. The outcome is unknown: the call may have taken effect.", {
    cause,
  });
