import remapping from "@jridgewell/remapping";
import type MagicString from "magic-string";

/** A user's file with the specs written in. */
export type EditedText = MagicString;

const INLINE_PREFIX = "//# sourceMappingURL=data:application/json;base64,";

export const inlineMap = (map: string): string => INLINE_PREFIX + Buffer.from(map).toString("base64");

export function splitInlineMap(text: string): { code: string; map: string } | undefined {
  const at = text.trimEnd().lastIndexOf("\n") + 1;
  const [, encoded] =
    /^\/\/# sourceMappingURL=data:application\/json;(?:charset=[\w-]+;)?base64,(.*)/.exec(text.slice(at)) ?? [];
  return encoded === undefined
    ? undefined
    : { code: text.slice(0, at), map: Buffer.from(encoded, "base64").toString() };
}

/** Takes the compiler's map into `edited`, and gives the same map into the text that the user wrote. */
export function mapToSource(compilerMap: string, edited: EditedText): string {
  const map = JSON.parse(compilerMap);
  const toSource = { ...edited.generateDecodedMap({ hires: "boundary", source: "source" }), version: 3 as const };
  const { mappings, names } = remapping([map, toSource as never], () => null);
  return JSON.stringify({ ...map, names, mappings, sourcesContent: map.sourcesContent && [edited.original] });
}

interface SourceMap {
  version: number;
  sources: string[];
  sourcesContent: string[];
  names: string[];
  mappings: string;
}

/** The edited code and its source map, as a bundler takes them. */
export function withSourceMap(edited: EditedText, source: string): { code: string; map: SourceMap } {
  const { names, mappings } = edited.generateMap({ hires: "boundary" });
  const map = { version: 3, sources: [source], sourcesContent: [edited.original], names, mappings };
  return { code: edited.toString(), map };
}
