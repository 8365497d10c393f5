import { unknownOption } from "../errors/runs.ts";
import { didYouMean } from "../spec/nearest.ts";

/** Throws for an option that `owner` does not have. A misspelt one would otherwise do nothing, in silence. */
export function checkNames(owner: string, options: object, names: readonly string[]): void {
  for (const name of Object.keys(options)) {
    if (!names.includes(name)) throw unknownOption(owner, name, didYouMean(name, names));
  }
}
