import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { program } from "./program.ts";

const timeless = (output: string): string => output.replace(/[\d.]+ m?s\b/g, "TIME");

/** Plays the scene `ask`, and types the next reply at each prompt. `undefined` ends the input. */
async function converse(replies: (string | undefined)[], typedAhead = ""): Promise<string> {
  const { child, ended } = program("desk")(["ask"], { AS_TERMINAL: "1", NO_COLOR: "1", TERM: "dumb" });
  child.stdin.write(typedAhead);
  child.stdout.on("data", (text: string) => {
    if (!/(deny\]|\):|zip:) $/.test(text)) return;
    const reply = replies.shift();
    if (reply === undefined) child.stdin.end();
    else child.stdin.write(`${reply}\n`);
  });
  return (await ended).output;
}

test("piped, it shows text, calls, progress, results and usage, plainly", async () => {
  const { output } = await program("desk")(["plain"], {}).ended;
  expect(timeless(output).split("\n")).toEqual([
    "Let me look.",
    '→ lookUp(order: "A1")',
    "  … lookUp: Searching for A1",
    '  ✓ lookUp: {"order":"A1","cents":1800} (TIME)',
    "It cost $18.",
    "Tokens: 1,200 in, 30 out · TIME",
    "",
  ]);
});

test("a terminal gets colour, unless NO_COLOR is set", async () => {
  const start = program("desk");
  expect((await start(["plain"], { AS_TERMINAL: "1" }).ended).output).toContain("\x1b[32m✓ lookUp");
  expect((await start(["plain"], { AS_TERMINAL: "1", NO_COLOR: "1" }).ended).output).not.toContain("\x1b");
});

test("no control code of a model or a tool gets through, and an error is shown with how to share it", async () => {
  const { output } = await program("desk")(["codes"], {}).ended;
  expect(output).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect(output).toMatch(/✗ audit: No database red.*\n.*throw a ToolError/);
  expect(output).toContain("\nReceipt\nred");
  expect(output).toContain("\nTicket closed.\nTokens");
});

test("piped, it asks nothing and takes no approval from standard input", async () => {
  const { child, ended } = program("desk")(["ask"], {});
  child.stdin.end("y\n");
  const { output } = await ended;
  expect(output).toContain("Failed: paused");
  expect(output).not.toMatch(/Approve|Refunded/);
});

test("a reader that leaves does not crash the run", async () => {
  const { child, ended } = program("desk")(["plain"], {});
  child.stdout.destroy();
  expect(await ended).toEqual({ code: 0, output: "" });
});

test("it spells out what is approved, and asks again for input that does not fit", async () => {
  const output = await converse(["yes", "0", "2", "y", "0000", "3", "n", "5003"]);
  expect(output).toMatch(/order: "A1\\u200b"\n.*Approve.*✓ refund.*at least 1.*No such zip/s);
  expect(output).toContain('✓ ship: {"boxes":3,"express":false,"zip":"5003"}');
});

test("keys pressed before the question do not approve it, and the end of input denies", async () => {
  const output = await converse(["too dear", undefined], "y\ny");
  expect(output).toMatch(/✗ refund.*Reason: too dear.*✗ ship.*no answer/s);
});

test.each(["promises", "callbacks"])(
  "on a pseudo-terminal it asks through the program's readline with %s, echoes once, and remembers always",
  async (kind) => {
    const env = { TERM: "xterm", NO_COLOR: "1", PATH: process.env.PATH };
    const { child, ended } = program("repl")([kind], env, true);
    const typed = ["first", "yes", "second", "always", "third", "bye"];
    let seen = "";
    child.stdout.on("data", (text: string) => {
      seen += stripVTControlCharacters(text);
      if (!/(you>|deny\]) $/.test(seen)) return;
      seen = "";
      child.stdin.write(`${typed.shift()}\r`);
    });
    const { code, output } = await ended;
    const text = stripVTControlCharacters(output).replaceAll("\r", "");
    expect(text.match(/^(you> | {2}Approve.*\] ).*/gm)?.map((line) => line.replace(/.*[>\]] /, ""))).toEqual(
      "first yes second always third bye".split(" "),
    );
    expect([code, text.match(/✓ refund/g)?.length, text.match(/The run is done/g)?.length]).toEqual([0, 3, 3]);
  },
);
