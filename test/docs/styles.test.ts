import { describe, expect, test } from "vitest";
import { commentOf, said } from "./comment.ts";

const brew = { description: "Brew tea.", parameters: { mins: "Steep time." } };
const both = { parameters: { a: "One.", b: "Two." } };

const CASES = {
  google: [
    ["Brew tea.\nArgs:\n  mins: Steep time.", brew],
    ["Brew tea.\nArgs:\n\n  mins: Steep time.", brew],
    ...["ARGS:", "Arguments:", "args:", "Parameters:", "Keyword Args:", "**Args:**", "## Arguments"].map((heading) => [
      `Brew tea.\n\n${heading}\n    mins: Steep time.`,
      brew,
    ]),
    ["Args:\n  mins: Steep time.", { parameters: brew.parameters }],
    ["Brew tea.\nArgs: mins: Steep time.", brew],
    ["Brew tea.\nArgs:\nmins: Steep time.\n\nMore prose.", { ...brew, description: "Brew tea.\n\nMore prose." }],
    ["Brew tea.\nArgs:\n  mins: Steep time.\nMore prose.", { ...brew, description: "Brew tea.\n\nMore prose." }],
    [
      "Args:\n  at: Start time.\n    zone: always UTC.\n  zone: Room wing.",
      { parameters: { at: "Start time. zone: always UTC.", zone: "Room wing." } },
    ],
    [
      "Brew tea.\n\nNot for coffee.\n\nArgs:\n  mins: Steep time.",
      { ...brew, description: "Brew tea.\n\nNot for coffee." },
    ],
    ["Args:\n  a (Dict[str, (int)], optional): One.\n  b (:obj:`list` of {x: 1}):\n    Two.", both],
    ["Args:\n  - `a`: One.\n  - **b** - Two.", both],
    ["Args:\n  *a: One.\n\n  **b: Two.", both],
    ["Parameters:\n  a : int\n    One.\n  b : Two.", both],
    ["Args:\n  a, b (int): Ends.", { parameters: { a: "Ends.", b: "Ends." } }],
    ["Args:\n  a: See\n  https://x.org/a for\n  more", { parameters: { a: "See https://x.org/a for more" } }],
    [
      "Args:\n  notes:\n    Free text.\n  returns: Whether to.\n  args: Rest.\n    Example:\n    x",
      { parameters: { notes: "Free text.", returns: "Whether to.", args: "Rest. Example: x" } },
    ],
    [
      "Args:\n  a: One.\nRaises:\n  Error: Bad.\nReturns:\n  list[str]: The\n  names.\nExamples:\n  b: no\nNote: x",
      { description: "Note: x", parameters: { a: "One." }, returns: "The names." },
    ],
    ["Stop.\nArgs: None\nReturns: Nothing.", { description: "Stop.", returns: "Nothing." }],
    ["Stop.\nArgs:\n  None\nYields:\n  Steps.", { description: "Stop.", returns: "Steps." }],
    ["Returns:\n  low: Least.\n  high: Most.", { returns: "low: Least. high: Most." }],
    [
      "泡茶。\nArgs:\n  größe: 浸泡\n    时间。\n  杯：Чашки.",
      { description: "泡茶。", parameters: { größe: "浸泡时间。", 杯: "Чашки." } },
    ],
    [
      "Args:\n  a: One. @minimum 1\n    @example 3\n    @deprecated soon\n  @tool\n  b: Two.",
      { parameters: { a: ["One.", "@minimum 1", "@example 3", "@deprecated soon"], b: "Two." }, tags: ["@tool"] },
    ],
    ["Args:\n  a: One.\n  b ({g:\n    number}): Two.", both],
    ["Args:\n  a: One.\n  b (Dict[\n    str,\n    int\n  ]):\n    Two.", both],
    ["Args:\n  a: One,\n  two (or\n  three) more.", { parameters: { a: "One, two (or three) more." } }],
    ["Drop a table.\n\nWarning:\n  Never a live one.", { description: "Drop a table.\n\nWarning: Never a live one." }],
    [
      "Args:\n  a: One.\n    Note: odd.\nCaution:\n  live: never.",
      { description: "Caution: live: never.", parameters: { a: "One. Note: odd." } },
    ],
    ["Example:\n```\ngo();\n```\n\nIt is slow.", { description: "It is slow." }],
    ["## Examples\n\ngo();\n\nstop();\n\n## Limits\nFew.", { description: "## Limits\nFew." }],
    ["Returns:\n  The sum.\n\nIt is slow.", { description: "It is slow.", returns: "The sum." }],
  ],
  numpy: [
    [
      "Parameters\n----------\na : int\n    One.\n\n**kwargs : dict\n    Two.",
      { parameters: { a: "One.", kwargs: "Two." } },
    ],
    ["Parameters\n----------\na : {'x',\n    'y'}, optional\n    One.\nb : Two.", both],
    ["Parameters\n----------\na : the first cup", { parameters: { a: "the first cup" } }],
    ["Returns\n-------\nparams : dict\n    The settings.", { returns: "The settings." }],
    [
      "Drop it.\n\nWarnings\n--------\nNever live.\n\nExamples\n--------\ngo()\n\nCaveats\n-------\nSlow.",
      { description: "Drop it.\n\nWarnings: Never live.\n\nCaveats: Slow." },
    ],
    ["Brew tea.\n\nParameters\n----------\nmins : int, optional\n    Steep\n    time.", brew],
    ["Brew tea.\nParameters:\n---\n  mins: number\n    Steep time.", brew],
    ["Parameters\n----------\na\n    One.\n\nOther Parameters\n----------------\n*b : {'x', 'y'}\n    Two.", both],
    ["Parameters\n----------\na: One.\nb : Two.", both],
    ["Parameters\n----------\na : int\nnotes :\n    Two.", { parameters: { a: "", notes: "Two." } }],
    ["Parameters\n----------\na, b : array_like\n    Ends.", { parameters: { a: "Ends.", b: "Ends." } }],
    [
      "Parameters\n----------\na : int\n    One.\n\nReturns\n-------\nint\n    The sum.\n\nRaises\n------\nb : x\n    No.",
      { parameters: { a: "One." }, returns: "The sum." },
    ],
    ["Returns\n-------\nlow : int\n    Least.\nhigh : int\n    Most.", { returns: "low: Least. high: Most." }],
    ["Returns\n-------\nThe sum.\n\nSee Also\n--------\nadd", { returns: "The sum." }],
  ],
  sphinx: [
    [
      ":param list of string tags: Labels.\n:arg cups: How many.",
      { parameters: { tags: "Labels.", cups: "How many." } },
    ],
    ["Brew tea.\n\n:param mins: Steep\n    time.\n:type mins: int\n:raises Error: Never.", brew],
    [":param {x: number, y: 1} a: One.\n:keyword :class:`Pet` b:Two.", both],
    [":param dict[str, int] a: One.\n:param \\*b:\n   Two.", both],
    [":param a (int): One.\n:param b Two.", both],
    [":param a, b: Ends: both.", { parameters: { a: "Ends: both.", b: "Ends: both." } }],
    ["Finds a\n:class:`~Pet`.\n:return: Its id.\n:rtype: int", { description: "Finds a `Pet`.", returns: "Its id." }],
    [":param a: One.\n:params b: Two.", both],
    [":param a: One.\n:param dict[str,\n    int] b: Two.", both],
    [":param a: One.\n:ret: The sum.", { description: "Ret: The sum.", parameters: { a: "One." } }],
    [":rtype: int\n.. warning:: Never\n   live.\n:note: Slow.", { description: "Warning: Never live.\n\nNote: Slow." }],
    [
      ":param a: One.\n\n  .. note:: Odd.\n\nIt is slow.",
      { description: "It is slow.", parameters: { a: "One.\n\nNote: Odd." } },
    ],
  ],
  jsdoc: [
    [
      "Drop it.\n@throws Never.\n@remarks Slow.\n@warning Not live.",
      { description: "Drop it.\n\nSlow.\n\nWarning: Not live." },
    ],
    ["@see Kettle\nand pot.\n\nBrew tea.", { description: "Brew tea." }],
    ["@throws Never.\n@tool Brew tea.", { description: "Brew tea.", tags: ["@tool"] }],
    ["@param - Brew tea.", { description: "Brew tea." }],
    ["@param [a=env['A'] ?? null] One.\n@param b=2: Two.", both],
    ["@param: a:One.\n@param `b` Two.", both],
    [
      "@param a One.\n@deprecated Use {@link b}\ninstead.\n\nIt is slow.\n@internal",
      { description: "It is slow.", parameters: { a: "One." }, tags: ["@deprecated Use b instead.", "@internal"] },
    ],
    ["Brew tea.\n@param mins Steep\ntime.", brew],
    ["Brew tea. @param mins - Steep time. @throws Never.", brew],
    ["@description Brew tea.\n@arg {number} [mins=3] - Steep time.\n@custom x\ny", brew],
    ['@param {{\n  x: "}"\n}} [a=[1, 2]] One.\n@param {...string} ...b: Two.', both],
    ["@param {string}\n  a One.\n@param b {number} – Two.", both],
    [
      "@param opts.city City.\n@param items[].sku Code.",
      { parameters: { "opts.city": "City.", "items[].sku": "Code." } },
    ],
    ["@param a -1 for none.\nNote: rare.", { parameters: { a: "-1 for none. Note: rare." } }],
    ["@param a\n@param b Two.", { parameters: { a: "", b: "Two." } }],
    ["@returns {Promise<{a: 1}>} - The {@link Pet}.", { returns: "The Pet." }],
    ["@return {@link Pet | A pet}.", { returns: "A pet." }],
    [
      "@param a One. @integer\n@maximum 5\n@example\nf(1);\nf(2);\n@param b Two.",
      { parameters: { a: ["One.", "@integer", "@maximum 5"], b: "Two." } },
    ],
  ],
  mixed: [
    ["@param a One.\n\nWarning: Not live.", { description: "Warning: Not live.", parameters: { a: "One." } }],
    ["Args:\n  a: One.\n@param b Two.", both],
    ["@param a One.\n:param b: Two.", both],
    ["@since 2\n\nArgs:\n  a: One.\n\nParameters\n----------\nb\n  Two.", both],
  ],
  prose: [
    ["@param a Those marked @important first.", { parameters: { a: "Those marked @important first." } }],
    [
      "Post it. Do not write\n@everyone unless asked.",
      { description: "Post it. Do not write @everyone unless asked." },
    ],
    ["@param a Not for\n@here or so.", { parameters: { a: "Not for @here or so." } }],
    ["Post it.\n@custom Left out.", { description: "Post it." }],
    ["Post it\n@category Chat", { description: "Post it" }],
    ["Stop the kettle.", { description: "Stop the kettle." }],
    [
      "Mail tea@tool.org or\n@tool/kit, not `a @tool b`.",
      { description: "Mail tea@tool.org or @tool/kit, not `a @tool b`." },
    ],
    [
      "Run:\n```ts\n@tool\n\nArgs:\n  a: {@link b}\n```\nDone.",
      { description: "Run:\n```ts\n@tool\n\nArgs:\n  a: {@link b}\n```\nDone." },
    ],
    ["Modes:\n- fast,\n  or so\n  - very\n1. slow", { description: "Modes:\n- fast, or so\n  - very\n1. slow" }],
    ["A code, for\nexample:\nab\nNote: short.", { description: "A code, for example: ab Note: short." }],
    [
      "See {@link https://x.org the\nsite}, \\@tool, *\\/5.",
      { description: "See the site (https://x.org), @tool, */5." },
    ],
    ["@internal\nBrew\n@tool\ntea.", { description: "Brew tea.", tags: ["@internal", "@tool"] }],
  ],
};

/** The same comment as other editors and habits save it. */
const SPELLINGS = {
  clean: commentOf,
  crlf: (body) => commentOf(body).replaceAll("\n", "\r\n"),
  "byte order mark": (body) => `\uFEFF${commentOf(body)}`,
  "indented by tabs": (body) => commentOf(body).replaceAll("\n", "\n\t\t"),
  "trailing spaces": (body) => commentOf(body).replaceAll("\n", " \t\n"),
  "no gutter": (body) => `/**\n${body.replace(/^/gm, "    ")}\n*/`,
  "text beside the delimiters": (body) => `/** ${body.replaceAll("\n", "\n * ")} **/`,
};

describe.each(Object.entries(CASES))("%s", (style, cases) => {
  test.each(cases)("%j", (body, expected) => {
    for (const [name, spell] of Object.entries(SPELLINGS)) expect(said(spell(body)), name).toEqual(expected);
    if (/google|numpy|sphinx|jsdoc/.test(style)) expect(said(commentOf(body), style)).toEqual(expected);
  });
});

test("tabs indent entries and their wrapped lines", () => {
  expect(said(commentOf("Args:\n\tat: Start.\n\t\tzone: UTC.\n\tzone: Wing."))).toEqual({
    parameters: { at: "Start. zone: UTC.", zone: "Wing." },
  });
});

test("a named format reads that style and JSDoc tags, and leaves the others as prose", () => {
  expect(said(commentOf("Args:\n  a: One.\n@param b Two."), "sphinx")).toEqual({
    description: "Args: a: One.",
    parameters: { b: "Two." },
  });
});
