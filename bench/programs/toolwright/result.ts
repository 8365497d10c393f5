import { Agent, type Model } from "toolwright";

interface PublicUser {
  id: number;
  name: string;
  email: string;
  isActive: boolean;
  tags: string[];
  address: { city: string; zip: string };
}

const model: Model = {
  generate: async ({ messages }) =>
    messages.length > 1
      ? { content: [{ type: "text", text: "Done." }], stop: "end" }
      : { content: [{ type: "tool-call", id: "a", tool: "listUsers", input: {} }], stop: "tool-calls" },
};

/** The result goes through a whole run, as there is no other way for a user to have one encoded. */
export function start(rows: PublicUser[], maxResultChars: number) {
  /** List the users. @tool */
  const listUsers = (): PublicUser[] => rows;
  let sent = "";
  const agent = new Agent(model, {
    tools: [listUsers],
    maxResultChars,
    use: [
      {
        model(request, next) {
          const last = request.messages.at(-1);
          if (last?.role === "tool") sent = last.content[0].text;
          return next();
        },
      },
    ],
  });
  return () => agent.do("Go.").then(() => sent);
}
