/** Both emitters must leave the same specs on the same values, in every module format and decorator mode. */
import { join } from "node:path";
import { createContext, runInContext, runInNewContext } from "node:vm";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { KEYS } from "../../runtime/spec/spec.ts";
import { createJsCompiler } from "../../transformer/compiler/ts6.ts";
import { editTransformer } from "../../transformer/emit/ast.ts";
import { applyEdits } from "../../transformer/emit/text.ts";
import { analyzeFiles } from "../../transformer/phases.ts";
import { createProgram, inFolder } from "../support/analyze.ts";

// biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text
const NASTY = 'It\'s \\ "quoted" `${x}` </script> \u2028 \u{1F375} $& end.';

const SOURCE = `#!/usr/bin/env node
"use strict"
import { schemaOf, ToolKit, tool, toolsOf } from "toolwright"
const Symbol = 2
export const early = (hoisted as any)[globalThis.Symbol.for("${KEYS.tool}")]

/** ${NASTY} @tool */
export function hoisted() {}

/** Arrow. @tool */
export const arrow = () => {}, other = 1

const same = <F>(fn: F) => fn
/** Made by a call. @tool */
export const made = same(() => {})

export namespace Inner {
  /** In a namespace. @tool */
  export const spaced = same(() => {})
}

export function make(kind: number) {
  switch (kind) {
    case 1:
      /** In a case. @tool */
      function cased() {}
      return cased
    default:
      return /** Returned. @tool */ function returned() {}
  }
}

const limit = 5
export class Kit extends ToolKit {
  /** First. */
  @tool({ requiresConfirmation: (args) => args.cents > limit }) first(cents: number) {}
  @tool
  /** Second. */
  async second() {}
  /** Third. */
  @tool({ timeout: limit })
  third = () => {}
}

export const shelf = { /** Count. @tool */ count() {}, /** Sort. */ sort() {} }

/** Plain. */
function plain() {}
export const listed = toolsOf([plain, hoisted, tool({ /** Inner. @tool */ inner() {}, /** Outer. */ outer() {} }, { include: ["outer"] })])
export const schema = schemaOf<string>()

/** Default. @tool({ name: "fallback" }) */
export default () => {}
`;

const GUARDED = `"use client"
import { ToolKit, tool } from "toolwright"
const same = <F>(fn: F) => fn

/** Block. @tool({ requiresConfirmation: true }) */
export function block() { "use strict"
  const block = 1
  return block }
/** Empty. @tool({ requiresConfirmation: true }) */
export function empty() {}
/** Expression. @tool({ externalExecution: true }) */
export const expression = () => ({ one: 1 })
/** Made. @tool({ requiresUserInput: true }) */
export const made = same((text: string) => text)
/** Free. @tool */
export function free() {}

/** Unmarked. */
export const unmarked = () => tool(free)
tool(unmarked, { requiresConfirmation: true })

export class Kit extends ToolKit {
  /** Sure. */
  @tool({ requiresConfirmation: () => true }) sure() {}
  /** Method. */
  @tool method() {}
  /** Arrow. */
  @tool arrow = () => 2
  /** Member. */
  @tool member = same(() => 3)
}

class Counter { /** Count. */ count() { return this } }
export const counter: Counter | undefined = new Counter()
export const bound = [tool(counter.count), tool(counter?.["count"]!)]
`;

function emit(emitter, compilerOptions, source = SOURCE) {
  return inFolder({ "main.ts": source }, (folder) => {
    const main = join(folder, "main.ts");
    const options = { module: "commonjs", noEmit: false, allowImportingTsExtensions: false, ...compilerOptions };
    const program = createProgram([main], options);
    const settings = { requireParameterDescriptions: false, docstringFormat: "auto" } as const;
    const { edits, diagnostics } = analyzeFiles(createJsCompiler(ts, program), [main], settings).get(main);
    expect(diagnostics).toEqual([]);
    if (emitter === "text") {
      const text = applyEdits(source, main, edits).toString();
      return ts.transpileModule(text, { compilerOptions: program.getCompilerOptions() }).outputText;
    }
    let output = "";
    const before = [editTransformer(ts, () => edits)];
    program.emit(program.getSourceFile(main), (_, text) => (output = text), undefined, false, { before });
    return output;
  });
}

const specOn = (target, key) => JSON.parse(Object.getOwnPropertyDescriptor(target, Symbol.for(key)).value);

const MODES = [{}, { experimentalDecorators: true }, { target: "es2017", useDefineForClassFields: false }];

describe.each(["ast", "text"])("the %s emitter", (emitter) => {
  test.each(MODES)("with %o", (compilerOptions) => {
    const passOn = (value) => value;
    const exports = {};
    const runtime = { ToolKit: class {}, tool: passOn, toolsOf: passOn, schemaOf: passOn };
    runInNewContext(emit(emitter, compilerOptions), { exports, require: () => runtime });
    const { early, arrow, made, Inner, make, Kit, shelf, listed, schema } = exports;

    expect(JSON.parse(early).description).toBe(NASTY.replace(/\s+/g, " "));
    const functions = [arrow, made, Inner.spaced, make(1), make(2), exports.default];
    expect(functions.map((each) => specOn(each, KEYS.tool).name).join()).toBe(
      "arrow,made,spaced,cased,returned,fallback",
    );
    expect(arrow.name).toBe("arrow");

    expect(Object.keys(specOn(Kit.prototype, KEYS.kit).methods)).toEqual(["first", "second", "third"]);
    const { first, third } = Kit.prototype[Symbol.for(KEYS.decorators)];
    expect([first.requiresConfirmation({ cents: 6 }), third.timeout]).toEqual([true, 5]);
    expect(specOn(shelf, KEYS.kit)).toMatchObject({ methods: { count: {} }, unmarked: ["sort"] });

    expect([specOn(listed[0], KEYS.site).name, listed[0].target.name]).toEqual(["plain", "plain"]);
    expect(listed[1]).toBe(exports.hoisted);
    expect(Object.keys(specOn(listed[2], KEYS.site).methods)).toEqual(["outer"]);
    expect(Object.keys(specOn(listed[2].target, KEYS.kit).methods)).toEqual(["inner"]);
    expect(JSON.parse(schema)).toEqual({ v: 2, schema: { type: "string" } });
  });

  test.each(MODES)("guards what may pause, and binds methods, with %o", (compilerOptions) => {
    const passOn = (value) => value;
    const checks = [];
    const record = (...values) => checks.push(values);
    const exports = {};
    const context = createContext({ exports, require: () => ({ ToolKit: class {}, tool: passOn }) });
    const output = emit(emitter, compilerOptions, GUARDED);
    const globals = runInContext(`${output}; globalThis`, context);
    const { block, empty, expression, made, free, unmarked, Kit, counter, bound } = exports;
    const kit = new Kit();
    const runAll = () => [
      block(),
      empty(),
      expression(),
      made("m"),
      free(),
      unmarked(),
      kit.sure(),
      kit.method(),
      kit.arrow(),
      kit.member(),
    ];
    const results = [1, undefined, { one: 1 }, "m", undefined, free, undefined, undefined, 2, 3];

    expect(runAll()).toEqual(results);
    expect(globals[Symbol.for(KEYS.pauses)]).toBe(true);
    expect(output).toMatch(/^("use strict";\s*)?"use client"/);
    expect(output).toMatch(/function block\(\) \{\s*"use strict"/);
    globals[Symbol.for(KEYS.guard)] = { check: record, checkMethod: record };
    expect(runAll()).toEqual(results);
    expect(checks).toEqual([
      ...["block", "empty", "expression", "made"].map((name) => [name]),
      ["unmarked", expect.any(String)],
      ["sure"],
      ...["method", "arrow", "member"].map((name) => [name, kit]),
    ]);
    expect(specOn(made, KEYS.tool).name).toBe("made");
    for (const site of bound)
      expect([specOn(site, KEYS.site).name, site.owner, site.method]).toEqual(["count", counter, "count"]);
  });
});
