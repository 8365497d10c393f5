/** Input past each stated limit is refused quickly, under the 256 MB heap that every scenario has. */

import assert from "node:assert/strict";
import { Agent, defineTool, Task } from "toolwright";
import { z } from "zod";
import { png } from "../../support/stand-in/images.ts";
import { rawToolCall, type Turn, toolCall } from "../../support/stand-in/turns.ts";
import { taskOf } from "../plan.ts";
import { CLI, measure, writeProject } from "../project.ts";
import { MODEL, report, upTo } from "../support.ts";

const MOST_SECONDS = 15;

const toolOf = (run: () => unknown, options = {}) => defineTool({ name: "get", description: "Gets.", run, ...options });

function answerTo(run: () => unknown, turn: Turn = [toolCall("get")], times = 1): Promise<string> {
  return new Agent(MODEL, { tools: [toolOf(run)] }).do(taskOf({ steps: [[turn]], times }));
}

function* endless(): Generator<number> {
  for (;;) yield 1;
}

const nested = (depth: number): string => `${"[".repeat(depth)}${"]".repeat(depth)}`;
const doubled = (times: number): unknown => upTo(times).reduce<unknown>((inner) => [inner, inner], "x");
const image = (bytes: number): Blob => new Blob([png(1, 1, bytes)], { type: "image/png" });
const strictTools = upTo(5000).map((id) => toolOf(() => id, { name: `get${id}`, strict: true }));
const nothing = (): void => {};

const AT_RUN_TIME: [what: string, attempt: () => Promise<unknown>, refusal: RegExp][] = [
  ["300 MB attached", () => new Agent(MODEL).do(new Task({ description: "Read", attachments: [image(3e8)] })), /limit/],
  ["arguments 1,000,000 deep", () => answerTo(nothing, [rawToolCall("get", `{"a":${nested(1e6)}}`)]), /did not run/],
  ["a 100 MB result", () => answerTo(() => "x".repeat(1e8)), /\[Cut/],
  ["a result of 5,000,000 items", () => answerTo(() => Array(5e6).fill({ id: 1 })), /\[Cut/],
  ["a result of 2^60 shared values", () => answerTo(() => doubled(60)), /\[Cut/],
  ["a result 100,000 deep", () => answerTo(() => JSON.parse(nested(1e5))), /Too deep/],
  ["a 100 MB image result", () => answerTo(() => image(1e8)), /too large/],
  ["1,000 files in a result", () => answerTo(() => upTo(1000).map(() => image(9))), /at most 20 files/],
  ["endless yields", () => answerTo(endless), /too-many-yields/],
  ["endless steps", () => answerTo(nothing, undefined, 1e9), /after 50 steps/],
  ["endless pause_turn", () => answerTo(nothing, { content: ["More"], stop_reason: "pause_turn" }, 1e9), /10 times/],
  ["5,000 strict tools", () => new Agent(MODEL, { tools: strictTools }).do("Go"), /allows 20/],
  [
    "a typed answer that never fits",
    () => new Agent(MODEL).do(new Task({ description: taskOf({ steps: [["No"]], times: 1e9 }), output: z.number() })),
    /2 corrections/,
  ],
];

function check(what: string, output: string, refusal: RegExp, seconds: number): void {
  assert.ok(refusal.test(output), `${what}: ${output.slice(0, 2000)}`);
  assert.ok(seconds < MOST_SECONDS, `${what} took ${seconds} s`);
  report(`${what}: ${seconds.toFixed(2)} s CPU`);
}

for (const [what, attempt, refusal] of AT_RUN_TIME) {
  const before = process.cpuUsage();
  const output = String(await attempt().catch(String));
  const { user, system } = process.cpuUsage(before);
  check(what, output, refusal, (user + system) / 1e6);
}

const toolTaking = (type: string): string => `/** Gets. @tool */\nexport function get(value: ${type}): void {}\n`;
const layers = (count: number, fields: (inner: string) => string): string =>
  `type T0 = string;\n${upTo(count)
    .map((id) => `interface T${id + 1} { ${fields(`T${id}`)} }`)
    .join("\n")}\n${toolTaking(`T${count}`)}`;
const BIGINT = `import { toolsOf } from "toolwright";\n${toolTaking("bigint")}
await toolsOf(get)[0]?.call({ value: "9".repeat(5e7) }).catch((error) => console.log(error.message));`;

const build = (folder: string, source: string) =>
  measure("--max-old-space-size=256", CLI, "build", "-p", writeProject(folder, { "main.ts": source }));

const wide = build(
  "wide",
  layers(30, (inner) => `a: ${inner}; b: ${inner}`),
);
check("a type that repeats 2^30 times, in a build", wide.output, /Built 1 tool/, wide.seconds);
const fields = upTo(30_000).map((id) => `p${id}: string`);
const large = build("large", toolTaking(`{ ${fields.join("; ")} }`));
check("a type of 30,000 properties, in a build", large.output, /20000 schemas/, large.seconds);
const deep = build(
  "deep",
  layers(500, (inner) => `a: ${inner}`),
);
check("a type 500 deep, in a build", deep.output, /32 levels/, deep.seconds);
assert.equal(build("bigint", BIGINT).status, 0);
const digits = measure("--max-old-space-size=256", "bigint/dist/main.js");
check("a bigint of 50,000,000 digits", digits.output, /Invalid arguments/, digits.seconds);
