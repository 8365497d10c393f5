/** The customer's page. */
import { isToolUIPart, type UIMessage } from "ai";
import { type ReactNode, useState } from "react";
import { Call, notesOf, type OnAnswer } from "./call.js";
import { useSavedChat } from "./use-saved-chat.js";

const SUGGESTIONS = ["Where are my orders?", "Send my tea to 8 Mill Lane, Bergen", "My teapot arrived broken"];
const ENDINGS: Record<string, string> = { stopped: "Stopped.", failed: "Not finished.", interrupted: "Interrupted." };

function Message({ message, onAnswer }: { message: UIMessage; onAnswer: OnAnswer | undefined }): ReactNode {
  const { ending = "" } = (message.metadata ?? {}) as { ending?: string };
  const parts = message.parts.map((part, index) => {
    const key = `${message.id}-${index}`;
    if (notesOf(part).withdrawn) return null;
    if (part.type === "text") return <p key={key}>{part.text}</p>;
    return isToolUIPart(part) ? <Call key={key} part={part} onAnswer={onAnswer} /> : null;
  });
  return (
    <li className={message.role}>
      {parts}
      {ending && <small>{ENDINGS[ending]}</small>}
    </li>
  );
}

export function CustomerChat({ id }: { id: string }): ReactNode {
  const chat = useSavedChat(id);
  const [draft, setDraft] = useState("");
  const isBusy = chat.status === "submitted" || chat.status === "streaming";
  const mayWrite = chat.isLoaded && !isBusy;

  function send(text: string): void {
    if (!mayWrite || !text.trim()) return;
    void chat.sendMessage({ text });
    setDraft("");
  }

  return (
    <main>
      <header>
        <h1>Tea shop support</h1>
        <a href="/">New chat</a>
      </header>
      <div className="scroller">
        <ol aria-live="polite" aria-busy={isBusy}>
          {chat.messages.map((message) => (
            <Message key={message.id} message={message} onAnswer={isBusy ? undefined : chat.addToolApprovalResponse} />
          ))}
        </ol>
      </div>
      {chat.error && (
        <div className="error" role="alert">
          <span>{chat.error.message}</span>
          <button type="button" onClick={() => chat.reload()}>
            Reconnect
          </button>
          {chat.messages.length > 0 && (
            <button type="button" onClick={() => chat.regenerate()}>
              Ask again
            </button>
          )}
        </div>
      )}
      {chat.isLoaded && chat.messages.length === 0 && (
        <nav aria-label="Suggestions">
          {SUGGESTIONS.map((text) => (
            <button type="button" key={text} onClick={() => send(text)}>
              {text}
            </button>
          ))}
        </nav>
      )}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          send(draft);
        }}
      >
        <input
          aria-label="Message"
          placeholder="Ask about an order"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
        />
        {isBusy ? (
          <button type="button" key="stop" onClick={chat.stop}>
            Stop
          </button>
        ) : (
          <button type="submit" className="primary" disabled={!mayWrite}>
            Send
          </button>
        )}
      </form>
    </main>
  );
}
