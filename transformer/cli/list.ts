/** `toolwright list`. */
import { styleText } from "node:util";
import { modelSchema } from "../../runtime/spec/model-view.ts";
import type { LiteralOptions } from "../../runtime/spec/options.ts";
import type { JsonSchema } from "../../runtime/spec/spec.ts";
import type { Loaded } from "../project/project.ts";
import { placer, printable, shortPath } from "../project/report.ts";
import { Workspace } from "../project/workspace.ts";
import type { Flags } from "./commands.ts";
import { count, printReports } from "./print.ts";
import { projectsOf, toolReports } from "./projects.ts";

/** One element of `--json`. */
interface Listing {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  options: LiteralOptions;
  file: string;
  line: number;
  column: number;
  /** Of the name, description and schema in a request. */
  bytes: number;
}

function listingsOf({ results, program }: Loaded): Listing[] {
  const placeOf = placer((fileName) => program.compiler.file(fileName)?.text ?? "");
  return [...results.values()]
    .flatMap(({ tools }) => tools)
    .map(({ spec: { name, description, schema, options = {} }, ...span }) => {
      const inputSchema = modelSchema(schema, options);
      const bytes = Buffer.byteLength(JSON.stringify({ name, description, input_schema: inputSchema }));
      const { line = 1, column = 1 } = placeOf(span) ?? {};
      return { name, description, inputSchema, options, file: shortPath(span.fileName), line, column, bytes };
    });
}

function describe({ name, description, inputSchema, options, file, line, column, bytes }: Listing): string {
  const settings = Object.keys(options).length > 0 ? [`Options: ${JSON.stringify(options)}`] : [];
  const body = printable([description, ...settings, JSON.stringify(inputSchema, null, 2)].join("\n"));
  const where = printable(`${file}:${line}:${column}, ${count(bytes, "byte")}`);
  return `${styleText("bold", name)}  ${styleText("gray", where)}\n${body.replace(/^(?=.)/gm, "  ")}\n`;
}

export function list(flags: Flags): number {
  const states = projectsOf(new Workspace(flags.project)).map(({ loaded }) => loaded);
  const unique = new Map(states.flatMap(listingsOf).map((listing) => [JSON.stringify(listing), listing]));
  const listings = [...unique.values()].sort((a, b) => a.file.localeCompare(b.file, "en") || a.line - b.line);
  const bytes = listings.reduce((sum, listing) => sum + listing.bytes, 0);
  const total = `${count(listings.length, "tool")}, ${count(bytes, "byte")}.`;
  console.log(flags.json ? JSON.stringify(listings, null, 2) : [...listings.map(describe), total].join("\n"));
  return printReports(states.flatMap(toolReports), process.stderr);
}
