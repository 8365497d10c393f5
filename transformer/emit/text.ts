/** Applies edits to source text, for every route but ts-patch. */
import MagicString from "magic-string";
import { KEYS } from "../../runtime/spec/spec.ts";
import type { Edit, Span } from "../result.ts";
import { commentsAt, isDocComment } from "../source/text.ts";
import { innermostFirst } from "./order.ts";

/** A string literal in single quotes, which JSON's own quotes need no escape in. It cannot close a script tag. */
const quote = (text: string): string =>
  `'${text.replace(/['\\]|<(?=[/!])|[\p{Cc}\p{Cs}\u2028\u2029]/gu, (character) =>
    /['\\]/.test(character) ? `\\${character}` : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )}'`;

// `globalThis`, as a module may have its own `Object` or `Symbol`.
const DEFINE = "globalThis.Object.defineProperty(";
const symbol = (key: keyof typeof KEYS): string => `globalThis.Symbol.for("${KEYS[key]}")`;
const withSpec = (key: keyof typeof KEYS, json: string): string => `, ${symbol(key)}, { value: ${quote(json)} })`;

const GUARD = `globalThis.Reflect.get(globalThis, ${symbol("guard")})`;

/** Before a block's first statement and its own comment, but after the comments that must open a file. */
function hoist(output: MagicString, blockStart: number, code: string): void {
  const text = output.original;
  const comments = commentsAt(text, blockStart);
  const own = comments.findLast((comment) => isDocComment(comment) && !/@(jsx|license|vitest|jest)/.test(comment.text));
  const isLast = own && !comments.some(({ start, text }) => start > own.start && text.startsWith("///"));
  const afterComments = comments.at(-1)?.end ?? blockStart;
  if (isLast) output.appendLeft(own.start, `;${code}\n`);
  else output.appendLeft(afterComments + text.slice(afterComments).search(/\S|$/), `;${code} `);
}

function wrap(output: MagicString, { start, end }: Span, before: string, after: string): void {
  output.prependRight(start, before).appendLeft(end, after);
}

function editClass(output: MagicString, edit: Extract<Edit, { kind: "class" }>, isTyped: boolean): void {
  const { bodyStart, json, decorators } = edit;
  const given = decorators.flatMap(({ method, argument }) => (argument ? [{ method, ...argument }] : []));
  output.appendLeft(bodyStart, ` static { ${DEFINE}this.prototype${withSpec("kit", json)};`);
  // A loader may check this text, and would find the decorator's import unused.
  const name = decorators[0] && /^@([\w$.]+)/.exec(output.original.slice(decorators[0].start, decorators[0].end))?.[1];
  if (name && isTyped) output.appendLeft(bodyStart, ` 0 as unknown as typeof ${name};`);
  if (given.length > 0) output.appendLeft(bodyStart, ` ${DEFINE}this.prototype, ${symbol("decorators")}, { value: {`);
  for (const { start, end, argument } of decorators) {
    output.remove(start, argument?.start ?? end);
    if (argument) output.remove(argument.end, end);
  }
  for (const [index, argument] of given.entries()) {
    wrap(output, argument, ` [${quote(argument.method)}]: `, index < given.length - 1 ? "," : " } }); }");
    output.move(argument.start, argument.end, bodyStart);
  }
  if (given.length === 0) output.appendLeft(bodyStart, " }");
}

function editCheck(output: MagicString, edit: Extract<Edit, { kind: "check" }>): void {
  const values = (JSON.parse(edit.json) as string[]).map(quote).join(", ");
  const check = edit.isMethod ? `${GUARD}?.checkMethod(${values}, this)` : `${GUARD}?.check(${values})`;
  if (edit.form === "block") output.appendLeft(edit.blockStart, `;${check};`);
  else if (edit.form === "expression") wrap(output, edit, `(${check}, `, ")");
  else {
    const trap = `apply: (fn, owner, values) => (${check}, globalThis.Reflect.apply(fn, owner, values))`;
    wrap(output, edit, "new globalThis.Proxy(", `, { ${trap} })`);
  }
}

/** Wraps an expression in a function that gives `result` for it, under the expression's own type. */
function enclose(output: MagicString, span: Span, isTyped: boolean, parameter: string, result: string): void {
  const typed = `(<T,>(${parameter}: T): T => (${result}) as never)`;
  wrap(output, span, `${isTyped ? typed : `((${parameter}) => (${result}))`}(`, ")");
}

/** The result keeps every declared and inferred type. */
export function applyEdits(text: string, fileName: string, edits: readonly Edit[]): MagicString {
  const output = new MagicString(text);
  const isTyped = /\.[cm]?tsx?$/.test(fileName);
  for (const edit of edits.toSorted(innermostFirst)) {
    const { json } = edit;
    switch (edit.kind) {
      case "function":
        hoist(output, edit.blockStart, `${DEFINE}${edit.name}${withSpec("tool", json)};`);
        break;
      case "variable":
        output.appendLeft(edit.end, `;${DEFINE}${edit.name}${withSpec("tool", json)};`);
        break;
      case "class":
        editClass(output, edit, isTyped);
        break;
      case "define":
        wrap(output, edit, DEFINE, withSpec(edit.key, json));
        break;
      case "site":
        enclose(output, edit, isTyped, "target", `{ [${symbol("site")}]: ${quote(json)}, target }`);
        if (edit.shorthand) output.prependRight(edit.start, "tools: ");
        break;
      case "owner": {
        const method = quote(edit.method);
        const envelope = `{ [${symbol("site")}]: ${quote(json)}, owner, method: ${method} }`;
        enclose(output, edit, isTyped, "owner", `owner && { [${method}]: ${envelope} }`);
        break;
      }
      case "check":
        editCheck(output, edit);
        break;
      case "pauses":
        hoist(output, edit.blockStart, `globalThis.Reflect.set(globalThis, ${symbol("pauses")}, true);`);
        break;
      case "argument":
        output.appendLeft(edit.end - 1, quote(json));
    }
  }
  return output;
}
