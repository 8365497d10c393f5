/**
 * A project as lists of statements, each with the spellings that an edit can choose from. Every way in which one
 * statement can depend on another is in it.
 */
const tool = (name: string, parameters: string, body = "", tag = "@tool") =>
  `/** Does ${name}. ${tag} */\nexport function ${name}(${parameters}) {${body}}`;

const alias = (name: string) => [`export type ${name} = "a";`, `export type ${name} = "b" | "cc";`];

const described = (name: string) => [
  `export interface ${name} {\n/** One. */\nsize: number }`,
  `export interface ${name} {\n/** Another. */\nsize: number }`,
];

const PAUSES = "@tool({ requiresConfirmation: true })";

export const STATEMENTS: Record<string, (string | string[])[]> = {
  "types.ts": [
    'import type { Back } from "./tools";',
    ["", "/** Pushes the rest down. */\nexport const padding = 1;"],
    alias("Plain"),
    alias("Renamed"),
    alias("Inner"),
    "export interface Outer { inner: Inner[] }",
    alias("Spaced"),
    alias("Starred"),
    alias("Inline"),
    "export type Ring = { back: Back };",
    ['export default interface Main { kind: "a" }', 'export default interface Main { kind: "b" }'],
    ['export const COLORS = ["red"] as const;', 'export const COLORS = ["red", "blue"] as const;'],
    ['export const { low } = { low: "x" } as const;', 'export const { low } = { low: "y" } as const;'],
    ["export enum Level { A = 1 }", "export enum Level { A = 1, B = 5 }"],
    described("Merged"),
    ["", "export interface Merged { more?: string }"],
    ['export const make = () => ({ made: "" });', "export const make = () => ({ made: 1 });"],
    [
      'export function assertMode(mode: unknown): asserts mode is "on" {}',
      'export function assertMode(mode: unknown): asserts mode is "off" {}',
    ],
    alias("\\u0045scaped"),
  ],
  "barrel.ts": ['export * from "./types";', 'export { Renamed as Passed } from "./types";'],
  "base.ts": [
    ["", "const unused = 1;"],
    [
      "export class Base {\n/** Opens. @tool */\nopen(door: string) {} }",
      `export class Base {\n/** Opens wide. ${PAUSES} */\nopen(door: string) {} }`,
    ],
    ["/** Bare. */\nexport function bare(n: number) {}", "/** Barer. */\nexport function bare(n: string) {}"],
    "/** Steady. */\nexport function steady(n: number) {}",
  ],
  "tools.ts": [
    ["", '"use strict";'],
    'import { tool } from "toolwright";',
    'import type Main from "./types";',
    'import * as all from "./types";',
    'import { type Plain, type Outer as Box, type Ring, type Merged, COLORS, low, Level, make } from "./types";',
    'import { assertMode, type Escaped } from "./types";',
    'import type { Passed, Starred } from "./barrel";',
    'import { Base } from "./base";',
    ["", "// A note.\nconst first = 1;", "function first() {}"],
    alias("Back"),
    described("Local"),
    ["", "interface Date { day: number }"],
    [tool("plain", "a: Plain"), tool("plain", "a: Plain, b?: number"), "export function plain(a: Plain) {}"],
    tool("boxed", "a: Box, b: Local"),
    tool("dated", "a: Date, b: number"),
    tool("main", "a: Main, b: number"),
    tool("spaced", "a: all.Spaced"),
    tool("passed", "a: Passed"),
    tool("starred", "a: Starred"),
    tool("inline", 'a: import("./types").Inline'),
    tool("ring", "a: Ring"),
    tool("merged", "a: Merged"),
    tool("escaped", "a: Escaped"),
    tool("valued", "a: (typeof COLORS)[number], b: typeof low, c: Level"),
    tool("made", "a: ReturnType<typeof make>"),
    [tool("risky", "a: number", "", PAUSES), tool("risky", "a: number", " return a; ", PAUSES)],
    [tool("maybe", ""), tool("maybe", "", "", PAUSES)],
    tool("wraps", "", "maybe();"),
    `/** An arrow. ${PAUSES} */\nexport const arrow = (a: number) => a;`,
    "export function outer() {\n/** Nested. @tool */\nfunction nested(a: number) {}\nreturn nested; }",
    "export class Kit {\n/** Runs. */\n@tool({ timeout: 5 })\nrun(a: number) {} }",
    "export class Child extends Base {\n/** Shuts. @tool */\nshut() {} }",
    "/** Guarded from afar. */\nfunction far(a: number) { return a; }",
    "export const guarded = tool(far, { requiresConfirmation: true });",
    'let current: "x" | "y" = "x";',
    ["const setter = 1;", 'const setter = (current = "y");'],
    "const copy = current;",
    tool("copied", "a: typeof copy"),
    'const mode = "" as string;',
    "assertMode(mode);",
    "const narrowed = mode;",
    tool("moded", "a: typeof narrowed"),
  ],
  "agent.ts": [
    'import { Agent } from "toolwright";',
    'import { bare, steady } from "./base";',
    'import { arrow, boxed, Child, plain, risky as renamed } from "./tools";',
    ["", "const lead = 1;"],
    ["/** Own. @tool */\nfunction own() {}", "/** Own. */\nfunction own() {}"],
    'export const marked = new Agent("anthropic/m", { tools: [plain, boxed, renamed, arrow, own] });',
    'export const unmarked = new Agent("anthropic/m", { tools: [bare] });',
    'export const other = new Agent("anthropic/m", { tools: [steady] });',
    'export const kit = new Agent("anthropic/m", { tools: [new Child()] });',
    'export function shadows() { const boxed = plain; return new Agent("anthropic/m", { tools: [boxed] }); }',
  ],
};
