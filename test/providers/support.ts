/** What the tests of the adapters share. */
import type { Message, Model, ModelRequest } from "../../runtime/index.ts";

export const user = (text: string): Message => ({ role: "user", content: [{ type: "text", text }] });

export const toolOf = (name: string, more = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: "object" as const },
  strict: false,
  deferLoading: false,
  ...more,
});

const NO_TOOLS = [];

/** One request, with no loop around it. */
export const ask = (model: Model, more: Partial<ModelRequest> = {}) =>
  model.generate({ system: "", runSystem: "", tools: NO_TOOLS, messages: [user("Go")], onDelta() {}, ...more });

/** A copy with every object's keys in another order, as from Postgres's jsonb. */
export const reordered = <Value>(value: Value): Value =>
  JSON.parse(JSON.stringify(value), (_, each) =>
    each?.constructor === Object ? Object.fromEntries(Object.entries(each).reverse()) : each,
  );

/** A `fetch` that keeps each body as it was sent. */
export function recorder() {
  const bodies: string[] = [];
  const record: typeof fetch = (url, init) => {
    bodies.push(String(init?.body));
    return fetch(url, init);
  };
  return { bodies, fetch: record };
}

/** A call of `look` and its result. */
export const stepOf = (id: string, text: string, ...images: Buffer[]): Message[] => {
  const files = images.map((image) => ({ mediaType: "image/png", data: image.toString("base64") }));
  const result = { type: "tool-result", id, tool: "look", isError: false, text } as const;
  return [
    { role: "assistant", content: [{ type: "tool-call", id, tool: "look", input: {} }] },
    { role: "tool", content: [{ ...result, ...(files.length > 0 && { files }) }] },
  ];
};
