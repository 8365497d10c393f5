/** One kind of build fault. `{name}` in `cause` and `fix` is filled in when it is reported. */
export interface CatalogueEntry {
  /** Never reused or renumbered: users search for it. */
  code: number;
  cause: string;
  fix: string;
  /** A warning does not fail the build. */
  warning?: true;
}

type Placeholders<Text extends string> = Text extends `${string}{${infer Name}}${infer Rest}`
  ? (Name extends `${string} ${string}` | "" ? never : Name) | Placeholders<Rest>
  : never;

/** The values that an entry's text asks for. Braces with a space inside are plain text. */
export type EntryValues<Entry extends CatalogueEntry> = Record<
  Placeholders<Entry["cause"]> | Placeholders<Entry["fix"]>,
  string | number
>;
