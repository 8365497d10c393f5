import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./packed.ts";

/** The blocks of a page of the manual whose first line is a comment with a file's path, by that path. */
export function namedPrograms(page: string): Map<string, string> {
  const text = readFileSync(join(root, "docs", page), "utf8");
  const blocks = text.matchAll(/^```\w+\n((?:\/\/|<!--) (\S+)(?: -->)?\n.*?)^```$/gms);
  return new Map([...blocks].map(([, code, path]) => [path, code]));
}
