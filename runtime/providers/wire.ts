/** The JSON that goes to a provider, and comes back. */

/** A content block, a tool or an event. Kinds that are not known here pass through, so fields are open. */
// biome-ignore lint/suspicious/noExplicitAny: the API adds fields and kinds without notice
export type Wire = Record<string, any>;

/** JSON text that the API accepts: it refuses half of a surrogate pair, as text that was cut in an emoji has. */
export function serialise(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\\\|\\ud[89a-f]../g, (found) => (found.length > 2 ? "\ufffd" : found));
}
