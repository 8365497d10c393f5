/** The JSDoc and TSDoc tags that mean something here. */
import { PAUSE_OPTIONS } from "../../runtime/spec/options.ts";

/** Tags that become schema keywords. */
export const SCHEMA_TAGS = [
  "integer",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "pattern",
  "format",
  "minItems",
  "maxItems",
  "uniqueItems",
  "minProperties",
  "maxProperties",
  "default",
  "example",
] as const;

export type TagRole =
  | "tool"
  /** A pause option written as a tag, which the build refuses. */
  | "pause"
  | "schema"
  /** Says whether the model should use a thing, or see it. */
  | "status"
  | "parameter"
  | "returns"
  | "yields"
  | "description"
  /** Part of the description, under the tag's name. */
  | "note"
  /** Has no text, so prose goes on after it. */
  | "modifier"
  /** Left out, up to the end of its paragraph. So is an unknown tag. */
  | "metadata"
  /** Left out, up to the next tag or heading. */
  | "unused";

export interface TagName {
  /** In its proper spelling. */
  name: string;
  role: TagRole;
}

/** The words that set a remark apart, as a tag, a heading, a field or a directive. */
export const NOTE_WORDS = ["note", "warning", "caution", "attention", "danger", "important", "hint", "tip"];

const words = (text: string): string[] => text.trim().split(/\s+/);

function byKey(names: Partial<Record<TagRole, readonly string[]>>): Map<string, TagName> {
  const tags = new Map<string, TagName>();
  for (const role of Object.keys(names) as TagRole[]) {
    for (const name of names[role] ?? []) tags.set(name.toLowerCase(), { name, role });
  }
  return tags;
}

const ANYWHERE = byKey({
  tool: ["tool"],
  pause: PAUSE_OPTIONS,
  schema: SCHEMA_TAGS,
  status: words("deprecated hidden ignore internal"),
  parameter: words("param arg argument parameter"),
  returns: words("returns return"),
  yields: words("yields yield"),
  description: words("description desc summary remarks"),
  modifier: words(`
    public private protected alpha beta experimental readonly override virtual sealed abstract static async
    generator export inheritDoc`),
  metadata: words("see since defaultValue typeParam template"),
  unused: words("privateRemarks throws exception todo"),
});

/** Other tags of JSDoc, TSDoc and TypeDoc. Knowing them tells them from a word such as `@everyone`. */
const AT_LINE_START = byKey({
  description: words("remark classdesc fileoverview overview"),
  note: NOTE_WORDS,
  modifier: words("constructor hideconstructor instance inner global final packageDocumentation eventProperty"),
  metadata: words(`
    access alias augments author callback category class const constant copyright emits enum event extends fires
    func function group implements interface kind link listens member memberof method mixes module name namespace
    overload package requires satisfies this tutorial type typedef version`),
  unused: words("examples license prop property throw"),
});

/** Letter case, `_` and `-` do not count: `@maxlength` and `@max_length` must not go unenforced. */
const keyOf = (written: string): string => written.toLowerCase().replace(/[_-]/g, "");

/** The tag that `@written` is, if it is a known one. A schema tag can follow a path, as in `@items.minimum`. */
export function knownTag(written: string, opensLine: boolean): TagName | undefined {
  const usual = ANYWHERE.get(written);
  if (usual) return usual;
  const path = written.slice(0, written.lastIndexOf(".") + 1);
  const key = keyOf(written.slice(path.length));
  const tag = ANYWHERE.get(key) ?? (opensLine ? AT_LINE_START.get(key) : undefined);
  if (path === "") return tag;
  if (tag?.role === "schema") return { name: path + tag.name, role: "schema" };
  return path.startsWith("items.") ? { name: written, role: "schema" } : undefined;
}
