/** Replies as the Messages API streams them. */

/** The events of a reply with one block, each as text. */
function eventsOf(content_block, deltas, stop_reason) {
  const usage = { input_tokens: 10, output_tokens: 5 };
  const message = { id: "msg_1", type: "message", role: "assistant", model: "claude-sonnet-5-6", content: [], usage };
  const events = [
    { type: "message_start", message: { ...message, stop_reason: null, stop_sequence: null } },
    { type: "content_block_start", index: 0, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index: 0, delta })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}

export function callEvents(id, json) {
  const pieces = json.match(/.{1,64}/g).map((partial_json) => ({ type: "input_json_delta", partial_json }));
  return eventsOf({ type: "tool_use", id, name: "placeOrder0", input: {} }, pieces, "tool_use");
}

export function textEvents(pieces) {
  const deltas = pieces.map((text) => ({ type: "text_delta", text }));
  return eventsOf({ type: "text", text: "" }, deltas, "end_turn");
}
