/** Prints real function specs as TypeScript in each doc style, builds them, and calls what comes back. */
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { createDecoder } from "../../runtime/decode/index.ts";
import type { JsonSchema } from "../../runtime/spec/spec.ts";
import { install, pack, root } from "../support/packed.ts";
import { defaultOf, nameOf, oneLine, printFunction, type Row, STYLES } from "./print.ts";

const UNUSABLE = ["enum_breaks_type", "key_not_api_safe"];
const styles = Object.keys(STYLES) as (keyof typeof STYLES)[];

/** What must come back of a schema. The order of properties is left out, as the printer may change it. */
function essence(schema: JsonSchema, isRoot = true): unknown {
  const properties = Object.entries(schema.properties ?? {}).map(([key, each]) => [key, essence(each, false)]);
  return {
    type: schema.type,
    description: isRoot ? "" : oneLine(schema.description),
    enum: schema.const === undefined ? schema.enum && [...new Set(schema.enum)] : [schema.const],
    default: defaultOf(schema),
    items: schema.type === "array" && essence(schema.items ?? {}),
    required: (schema.required ?? []).toSorted(),
    properties: Object.fromEntries(properties),
  };
}

/** The arguments without nulls for optional properties, and with the top-level defaults. */
function expectedArguments({ properties = {} }: JsonSchema, args: object): unknown {
  const defaults = Object.fromEntries(Object.entries(properties).map(([key, each]) => [key, defaultOf(each)]));
  const given = JSON.parse(JSON.stringify(args, (_, value) => value ?? undefined));
  return JSON.parse(JSON.stringify({ ...defaults, ...given }));
}

function build(folder: string, tarball: string, compiler: string, rows: Row[]): void {
  install(tarball, folder);
  symlinkSync(join(root, "node_modules", compiler), join(folder, "node_modules/typescript"), "junction");
  const plugins = [{ transform: "toolwright/transformer", transformProgram: true, requireParameterDescriptions: true }];
  const compilerOptions = { module: "nodenext", strict: true, skipLibCheck: true, types: [], outDir: "dist", plugins };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  writeFileSync(join(folder, "package.json"), '{ "name": "specs", "type": "module" }');
  for (const [index, row] of rows.entries()) {
    for (const style of styles) writeFileSync(join(folder, `${style}${index}.ts`), printFunction(row, style));
  }
  execFileSync(process.execPath, ["node_modules/toolwright/dist/cli.js", "build"], { cwd: folder, stdio: "inherit" });
}

async function judge(folder: string, rows: Row[]): Promise<string[]> {
  const load = (path: string) => import(pathToFileURL(join(folder, path)).href);
  const { toolsOf } = await load("node_modules/toolwright/dist/index.js");
  const failures: string[] = [];
  const repaired = new Set<string>();
  for (const style of styles) {
    const counts: Record<string, number> = {};
    const count = (what: string) => {
      counts[what] = (counts[what] ?? 0) + 1;
    };
    for (const [index, row] of rows.entries()) {
      const [tool] = toolsOf((await load(`dist/${style}${index}.js`)).default);
      const got = [tool.name, tool.description, essence(tool.inputSchema)];
      const wanted = [nameOf(row), oneLine(row.description), essence(row.schema)];
      if (isDeepStrictEqual(got, wanted)) count("specs came back");
      else failures.push(`${style}, ${row.name}:\n  wanted ${JSON.stringify(wanted)}\n  got    ${JSON.stringify(got)}`);
      for (const { args, verdict } of row.calls) {
        const result = await tool.call(args).then(JSON.stringify, (error: Error) => error);
        const told = `${row.name}(${JSON.stringify(args)}) gave ${result}`;
        if (verdict === "invalid") {
          const isMended =
            typeof result === "string" && (await tool.call(JSON.parse(result)).then(JSON.stringify)) === result;
          if (isMended) repaired.add(told);
          count(isMended ? "invalid calls repaired" : "invalid calls refused");
        } else if (
          typeof result === "string" &&
          isDeepStrictEqual(JSON.parse(result), expectedArguments(row.schema, args))
        ) {
          count(`${verdict} calls accepted`);
        } else failures.push(`${style}, ${told}`);
      }
    }
    console.log(
      `  ${style}: ${Object.entries(counts)
        .map(([what, amount]) => `${amount} ${what}`)
        .join(", ")}`,
    );
  }
  for (const told of repaired) console.log(`  Repaired: ${told}`);
  return failures;
}

/** No function has such a spec, so its calls go to the decoder alone. */
function judgeUnbuilt({ name, flags, schema, calls }: Row): string[] {
  const decode = createDecoder({ schema }, "none");
  const wrong = calls.filter(({ args, verdict }) => decode(args).ok !== (verdict === "valid"));
  const verdicts = calls.map(({ verdict }) => verdict).join(", ") || "none";
  console.log(`  Not built: ${name} (${flags.filter((flag) => UNUSABLE.includes(flag))}). Calls decoded: ${verdicts}.`);
  return wrong.map(({ args, verdict }) => `${name}(${JSON.stringify(args)}) should be ${verdict}`);
}

export async function judgeFunctionSpecs(path: string): Promise<string[]> {
  const all: Row[] = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const rows = all.filter(({ flags }) => !flags.some((flag) => UNUSABLE.includes(flag)));
  console.log(`Function specs: ${rows.length} of ${all.length} are usable.`);
  const failures = all.filter((row) => !rows.includes(row)).flatMap(judgeUnbuilt);
  const scratch = mkdtempSync(join(tmpdir(), "toolwright-conformance-"));
  try {
    const tarball = pack(scratch);
    for (const compiler of ["typescript", "typescript-7"]) {
      const folder = join(scratch, compiler);
      mkdirSync(folder);
      console.log(`\nOn TypeScript ${compiler === "typescript" ? 6 : 7}:`);
      build(folder, tarball, compiler, rows);
      failures.push(...(await judge(folder, rows)));
    }
    return failures;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
