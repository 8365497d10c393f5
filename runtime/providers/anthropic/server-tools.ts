/** The tools that Anthropic runs: their place in the list, and what their earlier work asks of a request. */
import { serverToolClash } from "../../errors/models.ts";
import type { Message, Part } from "../../model/messages.ts";
import type { Wire } from "../wire.ts";

const TOOL_SEARCH = { type: "tool_search_tool_bm25_20251119", name: "tool_search_tool_bm25" };

/** A container that is about to expire might do so before the request arrives. */
const EXPIRY_MARGIN_MS = 60_000;

/** The server's tools and then our own, with a tool search if a deferred tool needs one. */
export function withServerTools(own: Wire[], serverTools: readonly Wire[]): Wire[] {
  const canSearch = serverTools.some((tool) => tool.type?.startsWith("tool_search_tool"));
  const needsSearch = !canSearch && [...serverTools, ...own].some((tool) => tool.defer_loading);
  const theirs = needsSearch ? [TOOL_SEARCH, ...serverTools] : serverTools;
  const clash = theirs.find(({ name }) => own.some((tool) => tool.name === name));
  if (clash) throw serverToolClash(clash.name);
  return [...theirs, ...own];
}

const blockOf = (part: Part): Wire | undefined => (part.type === "native" ? part.native.anthropic : undefined);

/** The ids of the server's calls that got no result in `messages`. */
function unansweredIn(messages: readonly Message[]): Set<string> {
  const open = new Set<string>();
  for (const { content } of messages) {
    for (const block of content.map(blockOf)) {
      if (block?.type?.endsWith("_tool_use")) open.add(block.id);
      else open.delete(block?.tool_use_id);
    }
  }
  return open;
}

/** The container that the last reply named. Work in it may be pending until the user speaks again. */
function containerIn(messages: readonly Message[], lastUser: number): string | undefined {
  const containerOf = ({ content }: Message): Wire | undefined =>
    content.map((part) => ("native" in part ? part.native?.anthropicContainer : undefined)).find(Boolean);
  const index = messages.findLastIndex(containerOf);
  if (index < 0) return undefined;
  const { id, expiresAt } = containerOf(messages[index] as Message) as Wire;
  return index > lastUser || Date.parse(expiresAt) > Date.now() + EXPIRY_MARGIN_MS ? id : undefined;
}

/**
 * The messages without what the API would refuse: a server's call that got no result before the user spoke again, and a
 * search's reference to a tool that has since been removed. `prefix` is the JSON that lists the tools.
 */
export function afterServerWork(
  given: readonly Message[],
  prefix: string,
  ownContainer: Wire | string | undefined,
): { messages: Message[]; container: Wire | string | undefined } {
  const lastUser = given.findLastIndex(({ role }) => role === "user");
  const abandoned = unansweredIn(given.slice(0, lastUser + 1));

  function mend(part: Part): Part[] {
    const block = blockOf(part);
    if (abandoned.has(block?.id)) return [];
    const found: Wire[] = block?.content?.tool_references ?? [];
    const known = found.filter(({ tool_name }) => prefix.includes(`"name":${JSON.stringify(tool_name)}`));
    if (part.type !== "native" || known.length === found.length) return [part];
    const anthropic = { ...block, content: { ...block?.content, tool_references: known } };
    return [{ ...part, native: { ...part.native, anthropic } }];
  }

  const messages = given.map((message) => {
    if (!message.content.some(blockOf)) return message;
    const content = message.content.flatMap(mend);
    const isSame = message.content.every((part, index) => part === content[index]);
    return isSame ? message : ({ ...message, content } as Message);
  });
  const id = containerIn(given, lastUser);
  if (!id) return { messages, container: ownContainer };
  return { messages, container: typeof ownContainer === "object" ? { ...ownContainer, id } : id };
}
