/** `toolwright list` reads options and the runtime evaluates them. They must come to the same tools. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { CLI, Sandbox } from "../routes/sandbox.ts";

const from = fc.constantFrom;
const some = (options: Record<string, fc.Arbitrary<string>>) =>
  fc
    .tuple(fc.record(options), fc.subarray(Object.keys(options), { maxLength: 3 }))
    .map(([values, names]) => `{ ${names.map((name) => `${name}: ${values[name]}`).join(", ")} }`);

const shared = {
  requiresConfirmation: from("true", "false"),
  timeout: from("3", '"2s"'),
  sequential: from("true", "false"),
  instructions: from('"Be brief."', '"Be kind."'),
  cacheDir: from('"a"', '"b"'),
};
const inCode = {
  requiresConfirmation: from("true", "false", "() => true"),
  maxRetries: from("1", "RETRIES", "undefined"),
  enabled: from("() => true"),
};
const ofKit = { ...shared, prefix: from('"a_"', '"b_"') };

const ownTag = some({ ...shared, title: from('"One"', '"Two"') });
const ownCode = some({ ...shared, ...inCode, description: from('"Other."') });
const named = (name: string) => ownCode.chain((text) => from(text, text.replace("{", `{ name: "${name}",`)));
const classTag = fc.oneof(some(ofKit), from("{ externalExecution: true }"));
const kitCode = fc.oneof(some({ ...ofKit, ...inCode }), from('{ requiresUserInput: true, prefix: "c_" }'));
const siteCode = fc.oneof(
  kitCode,
  from('{ exclude: ["one"] }', '{ include: ["two"], prefix: "d_" }'),
  named("renamed").map((options) => `{ prefix: "e_", methods: { one: ${options}, two: {} } }`),
);
const maybe = (text: fc.Arbitrary<string>) => fc.option(text, { nil: "", freq: 3 });

const stack = fc.record({
  form: from("function", "kit", "kit", "plain"),
  tags: fc.tuple(ownTag, ownTag, maybe(classTag), maybe(classTag)),
  decorator: named("decorated"),
  passed: fc.tuple(from("none", "super", "spread"), kitCode, maybe(kitCode)),
  calls: fc.tuple(named("outer"), maybe(ownCode)),
  site: siteCode,
  group: maybe(kitCode),
});

/** The declarations of one stack, and the expression that gives its tools. */
function sourceOf({ form, tags, decorator, passed, calls, site, group }, id: number): [string, string] {
  const [first, second, baseTag, derivedTag] = tags;
  if (form === "function") {
    const inner = `/** Run. @tool(${first}) */ function run${id}(text: string) {}`;
    if (!calls[1]) return [inner, `tool(run${id}, ${calls[0]})`];
    return [`${inner}\nconst inner${id} = tool(run${id}, ${calls[1]});`, `tool(inner${id}, ${calls[0]})`];
  }
  const [how, own, given] = form === "kit" ? passed : ["none", "", ""];
  const passing = { none: "", super: own, spread: `{ ...${own}, ...options }` }[how];
  const tagOf = (options: string) => (options ? `/** @tool(${options}) */` : "");
  const classes = `${tagOf(baseTag)} class Base${id} ${form === "kit" ? "extends ToolKit" : ""} {
    ${passing && `constructor(options?: KitOptions) { super(${passing}); }`}
    /** One. @tool(${first}) */ ${form === "kit" ? `@tool(${decorator})` : ""} one(text: string) {}
  }
  ${tagOf(derivedTag)} class Kit${id} extends Base${id} { /** Two. @tool(${second}) */ two(text: string) {} }`;
  // One object with two pauses is an error, which is not what this test is about.
  const instance = `new Kit${id}(${how === "spread" && `${own}${given}`.includes("UserInput") ? "" : given})`;
  if (!group) return [classes, `tool(${instance}, ${site})`];
  return [`${classes}\nconst inner${id} = tool(${instance}, ${site});`, `tool([inner${id}], ${group})`];
}

test("list --json and toolsOf agree on names and options over random stacks", async () => {
  const stacks = fc.sample(stack, { seed: 7, numRuns: 150 }).map(sourceOf);
  const head = [
    'import { type KitOptions, ToolKit, tool, toolsOf } from "toolwright"; const RETRIES = 2;',
    ...stacks.map(([text]) => text),
  ];
  const firstLine = head.join("\n").split("\n").length + 2;
  const project = new Sandbox("7");
  project.write("package.json", { name: "stacks", type: "module" });
  project.write("tsconfig.json", {
    compilerOptions: { strict: true, skipLibCheck: true, module: "nodenext", target: "es2022" },
  });
  project.write(
    "main.ts",
    `${head.join("\n")}\nconst all = [\n${stacks.map(([, expression]) => expression).join(",\n")}];
    console.log(JSON.stringify(all.map((source) => toolsOf(source))));`,
  );
  await project.succeed([CLI, "build"]);
  const resolved = JSON.parse(await project.succeed(["main.js"]));
  const listed = JSON.parse(await project.succeed([CLI, "list", "--json"]));

  const byName = (tools) =>
    Object.fromEntries(
      tools.map(({ name, description, inputSchema, options }) => [name, { description, inputSchema, options }]),
    );
  expect(resolved.flat().length).toBeGreaterThan(200);
  for (const [index, tools] of resolved.entries()) {
    const shown = listed.filter(({ line }) => line === firstLine + index);
    expect(byName(shown), stacks[index].join("\n")).toEqual(byName(tools));
    expect(shown).toHaveLength(tools.length);
  }
});
