/**
 * Every `code` of a `ToolwrightError` or a `RunError`, by topic, with its cause and its fix. docs/runtime-errors.md is
 * generated from this table. The runtime imports only its type; the messages are in the files beside it.
 */
type Entry = readonly [cause: string, fix: string];

export const CODES = {
  Tools: {
    "not-compiled": ["A function or kit was not built by toolwright.", "Mark it, and use a build route."],
    "build-failed": ["The build refused this tool.", "Mend the build error that the message repeats."],
    "not-a-tool": ["A tool list holds something else.", "Pass a function, an instance, a kit or a `Tool`."],
    "unknown-version": ["A spec, state or message comes from a newer toolwright.", "Upgrade toolwright."],
    "invalid-option": ["An option is unknown, misplaced or of the wrong kind.", "The message names it."],
    "invalid-schema": ["A schema is not an object, or has no JSON Schema form.", "The message names the fix."],
    "duplicate-tool": ["Two different tools have one name.", "Rename or remove one."],
    "unknown-tool": ["No tool has that name.", "Use one of the names in the message."],
    "unmarked-method": ["A class has both marked and unmarked public methods.", "Give `include`."],
    "lost-pause": [
      "A function that pauses was overridden or called by a tool that does not.",
      "State a pause on that tool, or `requiresConfirmation: false`.",
    ],
    "missing-deps": ["A tool declares `deps`, and the run has none.", "Pass `deps`."],
  },
  Calls: {
    "invalid-arguments": ["The arguments do not fit the schema.", "None in a run: the model is told, and tries again."],
    "unknown-argument": [
      "A tool's own `before` hook read an argument that is not there, so the call was vetoed.",
      "Correct the name, or make the default a literal.",
    ],
    "live-result": [
      "A result holds a socket, stream, emitter, `Request`, `Response` or the tool's own instance, so it was withheld.",
      "Return only data, or write a return type that leaves the object out.",
    ],
    denied: ["A person denied the call.", "None: the model is told."],
    timeout: ["An attempt outlasted its `timeout`.", "Raise `timeout`, or pass the signal on."],
    "too-many-yields": ["A generator yielded more than 1,000,000 values.", "End it sooner."],
    "needs-answer": ["`tool.call` was used on a tool that pauses.", "Pass `answer`."],
  },
  Runs: {
    "invalid-task": ["The task is empty, or is no text or `Task`.", "Pass text or a `Task`."],
    "invalid-attachment": ["An attachment is too large or of an unknown kind.", "The message names the file."],
    "invalid-history": ["`history` is not a list of messages.", "Pass a run's `messages`."],
    aborted: ["The run's `signal` aborted, or its stream was left.", "Resume `error.run.state` to go on."],
    stopped: ["`onStep` or a middleware such as `budget` stopped the run.", "Resume `error.run.state` to go on."],
    "max-steps": ["The run took `maxSteps` turns.", "Raise `maxSteps`, or resume."],
    paused: ["A call paused under `do` or `printDo`, and nothing answered.", "Use `run`, or give `onPending`."],
    "invalid-output": ["A typed answer still does not fit after two corrections.", "Simplify the type, or resume."],
    "run-failed": ["A middleware or a custom `Model` threw an error of its own.", "See `cause`, and resume."],
    "callback-failed": ["`onStep`, `onEvent`, `onPending` or `enabled` threw.", "See `cause`."],
  },
  "Pauses and resuming": {
    "invalid-state": ["The value is not a run's `state`.", "Pass the whole `state`, parsed."],
    "run-finished": ["The state is that of a finished run.", "Pass its `messages` as `history`."],
    "missing-tool": ["A paused call's tool was not given to `resume`.", "Pass it in `tools`, or deny the call."],
    "invalid-answer": ["An answer does not fit its call. Nothing was spent.", "The message names what fits."],
    "already-answered": ["This state was already resumed or cancelled.", "Use the newer state."],
    "already-resumed": [
      "Another copy of this run has gone on from here.",
      "If that copy crashed, resume `error.run.state`.",
    ],
    "claims-unavailable": ["This machine does not have the run's claims.", "Give every Agent the same `claims`."],
    "claims-failed": ["The `claims` store failed or took over 10 seconds. Nothing ran.", "See `cause`, and try again."],
  },
  Models: {
    "invalid-model": ["The model is not one that toolwright can use.", 'Pass `"anthropic/<id>"` or a `Model`.'],
    "missing-api-key": ["There is no key.", "Set `ANTHROPIC_API_KEY`, or pass `apiKey`."],
    "invalid-api-key": ["The provider refused the credentials.", "The message names the fix."],
    "unknown-model": ["The provider has no such model.", "Check the id."],
    "model-failed": [
      "The provider failed, after retries. `outage` is set if it was down.",
      "Resume, or use `fallback`.",
    ],
    "context-overflow": ["The conversation has more tokens than the model takes.", "Resume under `compact()`."],
    "strict-limit": ["A request has more strict tools than the provider allows.", "Take `strict` off some."],
    truncated: ["The reply reached its token limit, so none of its calls ran.", "Raise `maxTokens`, and resume."],
    refused: ["The model refused to go on.", "Change the task."],
    "unknown-stop": ["The provider stopped for a reason that toolwright does not know.", "Upgrade toolwright."],
    "too-many-continuations": ["The provider paused one turn more than 10 times.", "Resume to go on."],
  },
  MCP: {
    "mcp-connect": ["The server could not be started or reached.", "See `cause`."],
    "cannot-listen": ["The port is taken or not allowed.", "Choose another."],
    "stdio-in-use": ["This process already serves MCP on stdio.", "Serve all tools in one call."],
    "no-tools": ["The file exports no tools.", "Export the functions."],
  },
  Chat: {
    "invalid-request": ["A request's id, body or message cannot be read. Status 400.", "The message names the fix."],
    "not-signed-in": ["`auth` gave no user. Status 401.", "Sign in."],
    "not-allowed": ["`mayAnswer` keeps this call from the chat's user. Status 403.", "Use `chat.answer`."],
    "no-route": ["The handler has no such method. Status 404.", "Use one of the routes in the message."],
    "not-pending": ["The call was already answered or cancelled. Status 409.", "Read the chat again."],
    "chat-busy": ["Another turn ran for too long, or took the chat over. Status 409.", "Stop it, or try again."],
    "too-large": ["The body or its text is past the limit. Status 413.", "Send less, or raise `maxBodyBytes`."],
    "not-json": ["A post is not marked as JSON, as a form's would not be. Status 415.", "Set its `content-type`."],
    "store-failed": ["The chat's `store` or `claims` failed. Status 503.", "See `cause`, and try again."],
  },
  Temporal: {
    "unknown-agent": ["The worker has no Agent under that key.", "Add it to `agentActivities`."],
    "unknown-run": ["Temporal has no workflow with that id.", "Check the id, the namespace and its retention."],
    "run-exists": ["A run with that id has already started.", "Use `agentRun`, or another id."],
    "not-durable": ["An option cannot mean the same on Temporal.", "The message names what to use instead."],
    "payload-too-large": ["An input, an answer or a result does not fit one payload.", "The message names the fix."],
  },
  "Other entry points": {
    "missing-package": [
      "An optional peer is not installed, or its version does not fit.",
      "Install the one in the message.",
    ],
    "unsupported-tool": ["The host cannot honour one of the tool's options.", "The message names it."],
    "invalid-script": ["A turn of `scriptedModel` is not one that it knows.", "See the turns in the manual."],
    "script-ended": ["`scriptedModel` was asked for more turns than it has.", "Add a turn."],
  },
} as const satisfies Record<string, Record<string, Entry>>;

/** The `code` of an error that toolwright throws. */
export type ErrorCode = { [Topic in keyof typeof CODES]: keyof (typeof CODES)[Topic] }[keyof typeof CODES];
