/** A project that stays loaded reads again only what an edit can reach, and is never stale. */
import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { analyzeFiles } from "../../transformer/phases.ts";
import { Project } from "../../transformer/project/project.ts";
import { STATEMENTS } from "./edited-statements.ts";
import { Sandbox } from "./sandbox.ts";

async function open(version: "6" | "7", files: Record<string, string>) {
  const sandbox = new Sandbox(version);
  const compilerOptions = { module: "preserve", strict: true, types: [], lib: ["es2022"], skipLibCheck: true };
  sandbox.write("package.json", { name: "edited", type: "module" });
  sandbox.write("tsconfig.json", { compilerOptions, include: ["src"] });
  for (const [name, text] of Object.entries(files)) sandbox.write(`src/${name}`, text);
  // A file that is newer than the start of a run counts as changed.
  await setTimeout(30);
  const project = new Project(sandbox.path("tsconfig.json"));
  expect(project.loaded.results.size).toBeGreaterThan(0);
  return { sandbox, project };
}

const outcomeOf = (results) =>
  [...results]
    .map(([fileName, { diagnostics, edits, tools }]) => ({ fileName, diagnostics, edits, tools }))
    .filter(({ diagnostics, edits, tools }) => diagnostics.length + edits.length + tools.length > 0)
    .sort((a, b) => a.fileName.localeCompare(b.fileName));

const CHOICES = Object.entries(STATEMENTS).flatMap(([name, statements]) =>
  statements.filter((each) => Array.isArray(each)).map((spellings) => ({ name, spellings })),
);

test.for([
  { version: "7", seed: 1, handfuls: 25 },
  { version: "6", seed: 2, handfuls: 5 },
] as const)(
  "random edits on TypeScript $version give what a fresh reading does",
  async ({ version, seed, handfuls }) => {
    const turns = new Map<unknown, number>();
    const spellingOf = (each: string | string[]) =>
      typeof each === "string" ? each : each[(turns.get(each) ?? 0) % each.length];
    const textOf = (name: string) => STATEMENTS[name].map(spellingOf).join("\n");
    const files = Object.fromEntries(Object.keys(STATEMENTS).map((name) => [name, textOf(name)]));
    const { sandbox, project } = await open(version, files);
    expect(outcomeOf(project.loaded.results).flatMap(({ diagnostics }) => diagnostics)).toEqual([]);

    // Each statement goes through its spellings alone, and then random handfuls change together.
    const alone = CHOICES.flatMap((choice) => choice.spellings.map(() => [choice]));
    const several = fc.array(fc.constantFrom(...CHOICES), { minLength: 1, maxLength: 4 });
    for (const step of [...alone, ...fc.sample(several, { seed, numRuns: handfuls })]) {
      for (const { name, spellings } of step) {
        turns.set(spellings, (turns.get(spellings) ?? 0) + 1);
        sandbox.write(`src/${name}`, textOf(name));
      }
      project.refresh();
      const { program, results } = project.loaded;
      const fresh = analyzeFiles(program.compiler, program.ownFiles, project.settings.toolOptions);
      const edited = step.map(({ spellings }) => spellingOf(spellings)).join("\n");
      expect(outcomeOf(results), edited).toEqual(outcomeOf(fresh));
    }
  },
);

test.for(["6", "7"] as const)("on TypeScript %s, an edit leaves the other tools unread", async (version) => {
  const types = 'export type Size = "s";\nexport type Color = "red";';
  const tools = `import type { Color, Size } from "./types";
/** Packs. @tool */
export function pack(size: Size) {}
/** Paints. @tool */
export function paint(color: Color) {}
/** Ships. @tool */
export function ship(day: number) {}`;
  const { sandbox, project } = await open(version, { "types.ts": types, "tools.ts": tools });
  const specs = () => project.loaded.results.get(sandbox.path("src/tools.ts")).tools.map(({ spec }) => spec);
  // A schema that is read again is a new object.
  const readAfter = (name: string, text: string) => {
    const before = specs().map(({ schema }) => schema);
    sandbox.write(name, text);
    project.refresh();
    return specs().flatMap(({ name, schema }) => (before.includes(schema) ? [] : name));
  };
  expect(readAfter("src/tools.ts", tools.replace("Packs.", "Packs a box."))).toEqual(["pack"]);
  await setTimeout(30);
  expect(readAfter("src/types.ts", types.replace("red", "green"))).toEqual(["paint"]);
});

test("on TypeScript 7, new declarations are checked and emitted in the files that import them, and only there", async () => {
  const others = Object.fromEntries([1, 2, 3, 4].map((id) => [`other${id}.ts`, "export const other = 1;"]));
  const { sandbox, project } = await open("7", {
    ...others,
    "broken.ts": 'export const broken: number = "";',
    "level.ts": "export const enum Level { Top = 1 }\nexport type Size = number;",
    "barrel.ts": 'export * from "./level";',
    "tools.ts":
      'import { Level, type Size } from "./barrel";\n/** Packs. @tool */\nexport const pack = (): Size => Level.Top;',
  });
  const buildAfter = async (name: string, from: string, to: string) => {
    sandbox.replace(name, from, to);
    await setTimeout(30);
    project.refresh();
    const { reports, outputs } = project.loaded.program.build(project.loaded.results, false);
    const faulty = reports.map(({ place }) => basename(place.fileName));
    return { faulty: faulty.sort(), written: outputs.map((each) => basename(each)).sort() };
  };
  project.loaded.program.build(project.loaded.results, false);

  const written = ["barrel.js", "level.js", "tools.js"];
  expect(await buildAfter("src/level.ts", "Top = 1", "Top = 7")).toEqual({ faulty: ["broken.ts"], written });
  expect(sandbox.read("src/tools.js")).toContain("7 /* Level.Top */");
  expect(await buildAfter("src/level.ts", "number", "string")).toEqual({ faulty: ["broken.ts", "tools.ts"], written });
  expect(await buildAfter("src/level.ts", "string", "number")).toEqual({ faulty: ["broken.ts"], written });
  const everywhere = await buildAfter("src/other1.ts", "1;", "1;\ndeclare global { const added: 1 }");
  expect(everywhere.written).toHaveLength(8);
});
