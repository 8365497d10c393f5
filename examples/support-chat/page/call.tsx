/** One call of a tool, from its first argument to its result. */
import { type DynamicToolUIPart, getToolName, type ToolUIPart, type UIMessage } from "ai";
import type { ReactNode } from "react";
import type { CallNotes } from "toolwright/chat";

type Part = UIMessage["parts"][number];
type CallPart = ToolUIPart | DynamicToolUIPart;
export type OnAnswer = (answer: { id: string; approved: boolean }) => unknown;

const TITLES: Record<string, string> = {
  listOrders: "Look up orders",
  changeAddress: "Change the address",
  refund: "Refund",
};
const LABELS: Record<string, string> = { orderId: "Order", address: "Address", cents: "Amount", reason: "Reason" };

const STATUSES: Record<CallPart["state"], [tone: string, text: string]> = {
  "input-streaming": ["busy", "Preparing"],
  "input-available": ["busy", "Running"],
  "approval-requested": ["waiting", "Needs your approval"],
  "approval-responded": ["busy", "Answered"],
  "output-available": ["done", "Done"],
  "output-denied": ["failed", "Denied"],
  "output-error": ["failed", "Not done"],
};

/** What the server says of a part, beyond the SDK's own states. */
export function notesOf(part: Part): CallNotes {
  if (part.type === "text") return part.providerMetadata?.toolwright ?? {};
  return ("callProviderMetadata" in part && part.callProviderMetadata?.toolwright) || {};
}

export const isWaitingForStaff = (part: Part): boolean => notesOf(part).waitsFor === "server";

function statusOf(part: CallPart): [tone: string, text: string] {
  if (notesOf(part).waitsFor) return ["waiting", isWaitingForStaff(part) ? "Waiting for our staff" : "Waiting"];
  return part.state === "output-available" && part.preliminary ? ["busy", String(part.output)] : STATUSES[part.state];
}

export function Arguments({ args }: { args: unknown }): ReactNode {
  return (
    <dl>
      {Object.entries(args ?? {}).map(([name, value]) => (
        <div key={name}>
          <dt>{LABELS[name] ?? name}</dt>
          <dd>{name === "cents" ? `$${(value / 100).toFixed(2)}` : String(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The buttons are disabled while there is no `onChoose`. */
export function Choice({ onChoose }: { onChoose: ((approved: boolean) => unknown) | undefined }): ReactNode {
  return (
    <footer>
      <button type="button" className="primary" disabled={!onChoose} onClick={() => onChoose?.(true)}>
        Approve
      </button>
      <button type="button" disabled={!onChoose} onClick={() => onChoose?.(false)}>
        Deny
      </button>
    </footer>
  );
}

export function Call({ part, onAnswer }: { part: CallPart; onAnswer: OnAnswer | undefined }): ReactNode {
  const title = TITLES[getToolName(part)] ?? getToolName(part);
  const [tone, status] = statusOf(part);
  return (
    <section className={notesOf(part).parent ? "call child" : "call"} aria-label={title}>
      <h2>
        {title} <span className={tone}>{status}</span>
      </h2>
      <Arguments args={part.input} />
      {part.state === "output-error" && tone === "failed" && <small>{part.errorText}</small>}
      {part.state === "approval-requested" && (
        <Choice onChoose={onAnswer && ((approved) => onAnswer({ id: part.approval.id, approved }))} />
      )}
    </section>
  );
}
