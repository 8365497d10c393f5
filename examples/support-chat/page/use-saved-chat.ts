import { Chat, type UseChatHelpers, useChat } from "@ai-sdk/react";
import {
  DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses as sendAutomaticallyWhen,
  type UIMessage,
} from "ai";
import { useCallback, useEffect, useMemo, useState } from "react";
import type { ChatView } from "toolwright/chat";
import { isWaitingForStaff } from "./call.js";

const API = "/api/chat";
const POLL_MS = 1500;

const transport = new DefaultChatTransport({
  api: API,
  // The server has the conversation, so it needs only the last message.
  prepareSendMessagesRequest: ({ id, messages, trigger, messageId }) => ({
    body: { id, messages: messages.slice(-1), trigger, messageId },
  }),
});

type SavedChat = UseChatHelpers<UIMessage> & { isLoaded: boolean; reload(): Promise<void> };

/** `useChat` on a chat that the server keeps: it loads the history, rejoins a running turn, and really stops one. */
export function useSavedChat(id: string): SavedChat {
  // On AI SDK 6, only a `Chat` of our own starts the reply afresh when it rejoins after a lost connection.
  const chat = useChat({ chat: useMemo(() => new Chat({ id, transport, sendAutomaticallyWhen }), [id]) });
  const { messages, status, setMessages, resumeStream, clearError } = chat;
  const [isLoaded, setLoaded] = useState(false);
  const [loadError, setLoadError] = useState<Error>();
  const url = `${API}/${encodeURIComponent(id)}`;

  const reload = useCallback(
    async (signal?: AbortSignal) => {
      try {
        const response = await fetch(url);
        if (!response.ok) throw new Error(await response.text());
        const saved: ChatView = await response.json();
        if (signal?.aborted) return;
        setMessages(saved.messages);
        setLoaded(true);
        setLoadError(undefined);
        clearError();
        if (saved.running) await resumeStream();
      } catch (error) {
        setLoadError(error as Error);
      }
    },
    [url, setMessages, resumeStream, clearError],
  );

  useEffect(() => void reload(), [reload]);

  const shouldPoll = status === "ready" && !!messages.at(-1)?.parts.some(isWaitingForStaff);
  useEffect(() => {
    if (!shouldPoll) return;
    // A late reply must not replace a message that was sent meanwhile.
    const polling = new AbortController();
    const timer = setInterval(() => reload(polling.signal), POLL_MS);
    return () => {
      polling.abort();
      clearInterval(timer);
    };
  }, [shouldPoll, reload]);

  // The SDK's own `stop` only disconnects, and the turn would go on.
  const stop = async (): Promise<void> => void (await fetch(`${url}/stop`, { method: "POST" }));
  return { ...chat, error: loadError ?? chat.error, isLoaded, reload, stop };
}
