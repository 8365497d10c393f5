/** `toolwright list`. */
import { styleText } from "node:util";
import { modelSchema } from "../../runtime/spec/model-view.ts";
import type { JsonSchema, LiteralOptions } from "../../runtime/spec/spec.ts";
import type { Loaded } from "../project/project.ts";
import { placer, printable, shortPath } from "../project/report.ts";
import { Workspace } from "../project/workspace.ts";
import type { ListedTool } from "../result.ts";
import type { Flags } from "./flags.ts";
import { count, printReports } from "./print.ts";
import { projectsOf, toolReports } from "./projects.ts";

/** One element of `--json`. */
interface Listing {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  options: LiteralOptions;
  leftOut: ListedTool["leftOut"];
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
    .map(({ spec: { name, description, schema, options = {} }, leftOut, ...span }) => {
      const inputSchema = modelSchema(schema, options);
      const bytes = Buffer.byteLength(JSON.stringify({ name, description, input_schema: inputSchema }));
      const { line = 1, column = 1 } = placeOf(span) ?? {};
      return { name, description, inputSchema, options, leftOut, file: shortPath(span.fileName), line, column, bytes };
    });
}

/** One line for each reason, with all the paths that it holds for. */
function leftOutLines({ leftOut }: Listing): string[] {
  const byReason = new Map<string, string[]>();
  for (const { path, reason } of leftOut) byReason.set(reason, [...(byReason.get(reason) ?? []), path]);
  return [...byReason].map(([reason, paths]) => `Left out, as ${reason}: ${paths.join(", ")}`);
}

function describe(listing: Listing): string {
  const { name, description, inputSchema, file, line, column, bytes } = listing;
  const options = Object.entries(listing.options).filter(([option]) => !/^(name|description|describe)$/.test(option));
  const settings = options.length > 0 ? [`Options: ${JSON.stringify(Object.fromEntries(options))}`] : [];
  const schema = JSON.stringify(inputSchema, null, 2);
  const body = printable([description, ...settings, ...leftOutLines(listing), schema].join("\n"));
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
