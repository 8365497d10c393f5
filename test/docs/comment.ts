import { parseDocComment } from "../../transformer/comments/index.ts";

/** `body` as an editor lays a doc comment out. */
export const commentOf = (body: string) => `/**\n${body.replace(/^/gm, " * ").replace(/ +$/gm, "")}\n */`;

/** What a comment says, without offsets, and without the parts that are empty. */
export function said(comment: string, format = "auto") {
  const doc = parseDocComment(comment, format as never);
  const show = (tags) => tags.map(({ name, text }) => `@${name} ${text}`.trim());
  const parameters = doc.parameters.map(({ name, text, tags }) => [name, tags.length ? [text, ...show(tags)] : text]);
  return {
    ...(doc.description && { description: doc.description }),
    ...(doc.returns && { returns: doc.returns }),
    ...(parameters.length > 0 && { parameters: Object.fromEntries(parameters) }),
    ...(doc.tags.length > 0 && { tags: show(doc.tags) }),
  };
}
