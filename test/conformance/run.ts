/** `npm run conformance -- DIR`: judges the packed package by the outside data in DIR, and prints its counts. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { judgeFunctionSpecs } from "./function-specs.ts";
import { judgeSchemaSuite } from "./schema-suite.ts";

const paths = ["bfcl-live.jsonl", "json-schema-subset.json"].map((name) => join(process.argv[2] ?? "", name));
const missing = paths.find((path) => !existsSync(path));
if (missing) {
  console.error(`${missing} does not exist. Usage: npm run conformance -- DIR`);
  process.exit(2);
}
const failures = [...(await judgeFunctionSpecs(paths[0])), ...judgeSchemaSuite(paths[1])];
console.log(failures.length > 0 ? `\n${failures.length} failures:\n${failures.join("\n")}` : "\nNo failures.");
process.exitCode = failures.length > 0 ? 1 : 0;
