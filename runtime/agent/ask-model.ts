/** One turn of the model. Only a whole turn enters the conversation, so nothing of a cut or refused one can run. */
import { untilAborted } from "../base/abort.ts";
import { ToolwrightError } from "../errors/classes.ts";
import { type AssistantPart, MESSAGES_VERSION, type Message } from "../model/messages.ts";
import type { ModelReply } from "../model/port.ts";
import type { Session } from "./session.ts";

const MAX_TRIES = 3;
const MAX_CONTINUATIONS = 10;

const FAULTS: Record<string, [code: string, message: string]> = {
  retry: ["model-failed", `The model gave no usable reply in ${MAX_TRIES} tries.`],
  truncated: ["truncated", "The model's reply was cut off."],
  refused: ["refused", "The model refused to go on."],
  unknown: ["unknown-stop", "The model stopped for a reason that toolwright does not know."],
};

/** Pieces of text join as they are, and start a new paragraph after a server tool. */
const textOf = (parts: readonly Message["content"][number][]): string =>
  parts.reduce((text, part, index) => {
    if (part.type !== "text") return text;
    return text + (text && parts[index - 1]?.type !== "text" ? "\n\n" : "") + part.text;
  }, "");

/** The messages of the model's last turn: several, if the provider paused it. */
const lastTurn = (messages: readonly Message[]): Message[] =>
  messages.slice(messages.findLastIndex(({ role }) => role !== "assistant") + 1);

export const answerText = (messages: readonly Message[]): string =>
  textOf(lastTurn(messages).flatMap<Message["content"][number]>(({ content }) => content));

async function generate(session: Session): Promise<ModelReply> {
  const { state, toolbox, options } = session;
  for (let tries = 1; ; tries++) {
    session.check();
    const replying = session.model.generate({
      system: [session.agent.system, toolbox.instructions].filter(Boolean).join("\n\n"),
      runSystem: state.system,
      tools: toolbox.definitions,
      messages: state.messages,
      output: session.output?.schema,
      signal: options.signal,
      onDelta(type, text) {
        if (text && !options.signal?.aborted) session.emit({ type, text });
      },
    });
    const reply = await untilAborted(replying, options.signal);
    session.count(reply.usage);
    if (reply.stop !== "retry" || tries === MAX_TRIES) return reply;
    session.emit({ type: "retry" });
  }
}

/** Some providers number each turn's calls afresh, but an id must name one call: answers and idempotency rest on it. */
function withUniqueIds(session: Session, content: AssistantPart[]): AssistantPart[] {
  const partsOf = (message: Message): readonly object[] => message.content;
  session.callIds ??= new Set(session.state.messages.flatMap(partsOf).map((part) => Reflect.get(part, "id")));
  const taken = session.callIds;
  return content.map((part) => {
    if (part.type !== "tool-call") return part;
    const id = part.id && !taken.has(part.id) ? part.id : `call_${crypto.randomUUID().slice(0, 13)}`;
    taken.add(id);
    return { ...part, id };
  });
}

/** Adds the model's turn to the state, and its calls to `state.calls`. True if the model has given its answer. */
export async function askModel(session: Session): Promise<boolean> {
  const { state } = session;
  const { content, stop, detail, cause } = await generate(session);
  session.checkFault();
  if (stop !== "end" && stop !== "tool-calls" && stop !== "continue") {
    const [code, message] = FAULTS[stop] ?? (FAULTS.unknown as [string, string]);
    session.unfinishedText = textOf(content);
    throw new ToolwrightError(code, `${message} ${detail ?? ""}`.trim(), { cause });
  }
  const hasCalls = stop === "tool-calls" && content.some(({ type }) => type === "tool-call");
  // Before the turn enters the state, so that a store that fails leaves no unclaimed call in it.
  const isTaken = hasCalls && state.claims && !(await (await import("./claims.ts")).claimRound(session));
  if (hasCalls) state.rounds++;
  state.step++;
  const parts = withUniqueIds(session, hasCalls ? content : content.filter(({ type }) => type !== "tool-call"));
  if (
    parts.some((part) => (part.type === "text" ? part.text.trim() : part.type !== "thinking" || stop === "continue"))
  ) {
    state.messages.push({ v: MESSAGES_VERSION, role: "assistant", content: parts });
  }
  state.calls = parts.filter((part) => part.type === "tool-call").map(({ type: _, native: __, ...call }) => call);
  if (isTaken) (await import("./claims.ts")).giveUpRound(session);
  session.continuations = stop === "continue" ? session.continuations + 1 : 0;
  if (session.continuations > MAX_CONTINUATIONS) {
    const message = `The provider paused one turn more than ${MAX_CONTINUATIONS} times. Resume the error's run.state to go on.`;
    throw new ToolwrightError("too-many-continuations", message);
  }
  return stop !== "continue" && state.calls.length === 0;
}
