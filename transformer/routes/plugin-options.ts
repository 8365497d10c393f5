import { didYouMean } from "../../runtime/spec/nearest.ts";
import { diagnose } from "../diagnostics/catalogue.ts";
import { NOWHERE, setupError } from "../project/report.ts";

/** The options of the bundler plugins and the loader. Options for tools come from the entry in tsconfig.json. */
export interface PluginOptions {
  /** A tsconfig file or its folder. By default each file belongs to the nearest tsconfig.json that includes it. */
  tsconfig?: string;
}

/** Throws for an option that would otherwise be ignored. */
export function checkPluginOptions<Options extends PluginOptions>(
  options?: Options,
  more: string[] = [],
): Partial<Options> {
  const known = ["tsconfig", ...more];
  const option = Object.keys(options ?? {}).find((name) => !known.includes(name));
  if (option === undefined) return options ?? {};
  throw setupError(diagnose("badPluginOption", NOWHERE, { option, suggestion: didYouMean(option, known) }));
}
