import { expect, test } from "vitest";
import { parseDocComment } from "../../transformer/comments/index.ts";
import { commentOf, said } from "./comment.ts";

test.each([
  ["Weight. @maximum 5", "Weight.", ["@maximum 5"]],
  ["@integer @minimum -1, @maxlength: 5", undefined, ["@integer", "@minimum -1", "@maxLength 5"]],
  ["@integer Cups. @maximum 5 At most five.", "Cups. At most five.", ["@integer", "@maximum 5"]],
  ["Code.\n@pattern ^\\w+ @\\d{2}$ @format email", "Code.", ["@pattern ^\\w+ @\\d{2}$", "@format email"]],
  ['@default "a @tool b" @example two words', undefined, ['@default "a @tool b"', "@example two words"]],
  ["@default {\n  a: [1]\n}\nSize.", "Size.", ["@default {\na: [1]\n}"]],
  ['City.\n@example\n```json\n"Oslo"\n```\n@minLength 1', "City.", ['@example "Oslo"', "@minLength 1"]],
  ["Go.\n@example Title\n```ts\n@tool\n```", "Go.", undefined],
  ["Go.\n@example ```ts\ngo();\ngo();\n```\n@tool\n```\n```", "Go.\n\n```\n```", ["@tool"]],
  ["Id. @deprecated Use key. @hidden", "Id.", ["@deprecated Use key.", "@hidden"]],
  ["@ignore Id. @internal", "Id.", ["@ignore", "@internal"]],
  ["Map. @minProperties 1 @maxproperties 2", "Map.", ["@minProperties 1", "@maxProperties 2"]],
  ["Ids. @items.minimum 0 @items.pattern ^a b$", "Ids.", ["@items.minimum 0", "@items.pattern ^a b$"]],
  ["Ends in @example.com or so.", "Ends in @example.com or so.", undefined],
  ["Go. @requires_confirmation\n@externalExecution", "Go.", ["@requiresConfirmation", "@externalExecution"]],
  ["Weight. @maximum 5 kg", "Weight. maximum 5 kg", ["@maximum 5"]],
  ["@minimum(1) @maximum=2.5.", undefined, ["@minimum 1", "@maximum 2.5"]],
  ["@pattern /[a-z]+/", undefined, ["@pattern /[a-z]+/"]],
  ['@tool({name:"a/b"})@hidden', undefined, ['@tool ({name:"a/b"})', "@hidden"]],
  ["Weight.\u00a0@maximum:\u00a05\n..\u00a0note::\u00a0Dry.", "Weight. Note: Dry.", ["@maximum 5"]],
  ["@tool Go.", "Go.", ["@tool"]],
  ["Go. @Tool", "Go.", ["@Tool"]],
  ["Go. @toolbox", "Go. @toolbox", undefined],
  ["Go.\n```\n@tool", "Go. ```", ["@tool"]],
  ['@tool({ name: ")" }) Go.', "Go.", ['@tool ({ name: ")" })']],
  ["Go.\n@tool {\n  // don't\n  a: '@param x',\n}", "Go.", ["@tool {\n// don't\na: '@param x',\n}"]],
  ["Go.\n@tool\n({ strict: true })", "Go.", ["@tool ({ strict: true })"]],
  ["@tool {@link Go}.", "Go.", ["@tool"]],
  ["Go.\n@tool({ strict: true\n@minimum 1", "Go.", ["@tool ({ strict: true", "@minimum 1"]],
  ["Go. @tool requires_confirmation", "Go.", ["@tool requires_confirmation"]],
  ["Go. @tool timeout: 5", "Go.", ["@tool timeout: 5"]],
  ["Go. @tool go { requiresConfirmation: true }", "Go.", ["@tool go { requiresConfirmation: true }"]],
])("%j", (body, description, tags) => {
  expect(said(commentOf(body))).toEqual({ description, tags });
});

test.each(["/***/", "/** */", "/**/", "/**\n *\n */"])("%j says nothing", (comment) => {
  expect(said(comment)).toEqual({});
});

test("spans cover a tag with its value, and a parameter's bare name", () => {
  const body = "@tool({\n  strict: true })\n@param {T} [a=1] x @maximum 5 @integer\n:param int b: y\nArgs:\n\t*c, d: z";
  const comment = commentOf(body).replaceAll("\n", "\r\n");
  const { tags, parameters } = parseDocComment(comment, "auto");
  const covered = [...tags, ...parameters, ...parameters[0].tags].map(({ start, end }) => comment.slice(start, end));
  expect(covered).toEqual(["@tool({\r\n *   strict: true })", "a", "b", "c", "d", "@maximum 5", "@integer"]);
});
