import { invalidScript, scriptEnded } from "../errors/testing.ts";
import type { AssistantPart } from "../model/messages.ts";
import type { Model, ModelReply, ModelRequest } from "../model/port.ts";
import { toolCallFrom } from "../model/tool-call.ts";
import { toJson } from "../results/json.ts";

/** A call that the scripted model makes. Without `id`, calls are numbered `call_1`, `call_2` and so on. */
export interface ScriptedCall {
  tool: string;
  args?: object;
  id?: string;
}

type Said = string | ScriptedCall | readonly (string | ScriptedCall)[];

/** Text, a call, or a list of them; the same with a `stop` or `usage`; or an error for the request to fail with. */
type Reply = Said | ({ content: Said } & Partial<Pick<ModelReply, "stop" | "usage">>) | Error;

/** What the model was sent, as it was at that moment. */
export type RecordedRequest = Omit<ModelRequest, "signal" | "onDelta" | "onToolInput">;

/** One reply, or a function that makes it from the request. */
export type ScriptedTurn = Reply | ((request: RecordedRequest) => Reply | Promise<Reply>);

/** A model that plays a script. */
export interface ScriptedModel extends Model {
  /** Every request so far, in order. */
  readonly requests: RecordedRequest[];
}

/** A model that gives `turns` as its replies, one a request, and records the requests. It fails past the last turn. */
export function scriptedModel(turns: readonly ScriptedTurn[]): ScriptedModel {
  const requests: RecordedRequest[] = [];
  let calls = 0;

  function toPart(said: string | ScriptedCall): AssistantPart {
    if (typeof said === "string") return { type: "text", text: said };
    if (typeof said?.tool !== "string" || Object.keys(said).some((key) => !/^(tool|args|id)$/.test(key))) {
      throw invalidScript(said);
    }
    return toolCallFrom(said.id ?? `call_${++calls}`, said.tool, JSON.stringify(toJson(said.args ?? {})));
  }

  async function generate({ signal: _, onDelta, onToolInput, ...sent }: ModelRequest): Promise<ModelReply> {
    const request = { ...sent, messages: [...sent.messages] };
    const turn = turns[requests.push(request) - 1];
    if (turn === undefined) throw scriptEnded(requests.length);
    const reply = typeof turn === "function" ? await turn(request) : turn;
    if (reply instanceof Error) throw reply;
    const { content: said, ...rest } = typeof reply === "object" && "content" in reply ? reply : { content: reply };
    const content = [said].flat().map(toPart);
    for (const part of content) {
      if (part.type === "text") onDelta("text", part.text);
      if (part.type === "tool-call") onToolInput?.(part.id, part.tool, JSON.stringify(part.input));
    }
    return { content, stop: content.some((part) => part.type === "tool-call") ? "tool-calls" : "end", ...rest };
  }

  return { id: "scripted", provider: "toolwright", requests, generate };
}
