export type { ChatPending, ChatView } from "./conversation.ts";
export { type ChatHandler, chatHandler } from "./handler.ts";
export type { ChatIdentity, ChatOptions } from "./options.ts";
export type { ChatStore } from "./store.ts";
export type { CallNotes, ChatMessage } from "./ui-message.ts";
