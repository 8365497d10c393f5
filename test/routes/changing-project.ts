/** A tool whose schema is read from every kind of input, with an edit for each that leaves a known mark in it. */
import { appendFileSync, cpSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { Sandbox } from "./sandbox.ts";

const TOOLS = `import type { Role } from "@orm/client";
import type { Plan } from "@plans";
import type data from "./data.json";
import type { Linked } from "./linked";
import type { Shelf } from "./shelf";
import type { Box } from "./types";

/** Pack. @tool */
export function pack(box: Box, key: keyof typeof data, role: Role, plan: Plan, shelf: Shelf, linked: Linked, zone: Zone) {}
`;

const MAIN = `import { toolsOf } from "toolwright";
import { pack } from "./tools";
import { note } from "./note";

console.log(JSON.stringify(toolsOf(pack)[0]?.inputSchema), note);
`;

const alias = (name: string, mark: string) => `export type ${name} = "${mark}";\n`;

const SOURCE_EDITS = {
  type: (project: Sandbox, mark: string) => project.write("src/size.ts", alias("Size", mark)),
  comment: (project: Sandbox, mark: string) =>
    project.write(
      "src/types.ts",
      `import type { Size } from "./size";\nexport interface Box {\n/** ${mark} */\nsize: Size }`,
    ),
  json: (project: Sandbox, mark: string) => project.write("src/data.json", { [mark]: 1 }),
  code: (project: Sandbox, mark: string) => project.write("src/note.ts", `export const note: string = "${mark}";`),
  generated(project: Sandbox, mark: string) {
    project.remove("node_modules/.orm");
    project.write("node_modules/.orm/client/index.d.ts", alias("Role", mark));
  },
  tsconfig(project: Sandbox, mark: string) {
    project.write(`node_modules/plans/${mark}.d.ts`, alias("Plan", mark));
    project.write("base.json", { compilerOptions: { paths: { "@plans": [`./node_modules/plans/${mark}.d.ts`] } } });
  },
  /** Outside `include`, so that only the compiler's search for the import can notice it. */
  shadow(project: Sandbox, mark: string) {
    if (project.has("src/shelf.ts")) {
      project.remove("src/shelf.ts");
      project.write("src/shelf/index.ts", alias("Shelf", mark));
    } else {
      project.write(project.has("src/shelf") ? "src/shelf.ts" : "src/shelf/index.ts", alias("Shelf", mark));
    }
  },
  link(project: Sandbox, mark: string) {
    project.write(`outside/${mark}.ts`, alias("Linked", mark));
    project.remove("src/linked.ts");
    symlinkSync(project.path(`outside/${mark}.ts`), project.path("src/linked.ts"));
  },
  global(project: Sandbox, mark: string) {
    project.write("src/zones.ts", alias("Name", mark));
    project.write("src/global.d.ts", 'type Zone = import("./zones").Name;');
  },
};

/** These leave no mark, and must make the next run load the compiler. */
const VERSION_EDITS = {
  toolwright(project: Sandbox, mark: string) {
    const folder = "node_modules/toolwright/dist/compiler";
    const chunk = readdirSync(project.path(folder)).find((name) => name.endsWith(".js"));
    appendFileSync(project.path(`${folder}/${chunk}`), `// ${mark}\n`);
  },
  compiler(project: Sandbox, mark: string) {
    const manifest = JSON.parse(project.read("node_modules/typescript/package.json"));
    project.write("node_modules/typescript/package.json", { ...manifest, version: `${manifest.version}-${mark}` });
  },
};

const EDITS = { ...SOURCE_EDITS, ...VERSION_EDITS };

export type EditName = keyof typeof EDITS;
export const EDIT_NAMES = Object.keys(EDITS) as EditName[];

export class ChangingProject extends Sandbox {
  readonly #marks = new Map<string, string>();
  #edits = 0;

  constructor(version: "6" | "7") {
    super(version);
    this.write("package.json", { name: "changing", type: "module" });
    const compilerOptions = { module: "preserve", strict: true, types: [], lib: ["es2022"], skipLibCheck: true };
    this.write("tsconfig.json", { extends: "./base.json", compilerOptions, include: ["src"], exclude: ["src/shelf*"] });
    this.write("node_modules/@orm/client/index.d.ts", 'export * from ".orm/client";');
    this.write("src/tools.ts", TOOLS);
    this.write("src/main.ts", MAIN);
    for (const name of Object.keys(SOURCE_EDITS)) this.edit(name as EditName);
    this.#watchCompiler(version);
  }

  edit(name: EditName) {
    const mark = `mark${++this.#edits}x`;
    EDITS[name](this, mark);
    if (name in SOURCE_EDITS) this.#marks.set(name, mark);
  }

  /** The newest mark of each edit, and no other. */
  expectFresh(printed: string) {
    expect(printed.match(/mark\d+x/g)?.sort(), printed).toEqual([...this.#marks.values()].sort());
  }

  /** Runs the source, which must print fresh marks. Tells whether a compiler was loaded. */
  async runSource() {
    const { status, stdout, output } = await this.run(["--import", "toolwright/register", "src/main.ts"]);
    expect(status, output).toBe(0);
    this.expectFresh(stdout);
    return output.includes("compiler loaded");
  }

  /** Puts a package in the compiler's place that says when it is loaded, and passes everything on. */
  #watchCompiler(version: string) {
    const real = realpathSync(this.path("node_modules/typescript"));
    this.remove("node_modules/typescript");
    const write = (name: string, text: string) => this.write(`node_modules/typescript/${name}`, text);
    const announce = 'process.getBuiltinModule("fs").writeSync(2, "compiler loaded\\n");';
    write("lib/typescript.js", `${announce}\nmodule.exports = require(${JSON.stringify(real)});`);
    for (const path of version === "7" ? ["api/sync/api.js", "api/fs.js", "ast/index.js"] : []) {
      write(`dist/${path}`, `export * from "${pathToFileURL(`${real}/dist/${path}`)}";\n${announce}`);
    }
    cpSync(`${real}/package.json`, this.path("node_modules/typescript/package.json"));
  }
}
