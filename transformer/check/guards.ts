/** Slips that would leave a tool's pause or veto without effect. */
import { didYouMean } from "../../runtime/spec/nearest.ts";
import { camelCase, OPTIONS } from "../../runtime/spec/options.ts";
import type { Compiler } from "../compiler/port.ts";
import { listOf, type Syntax } from "../compiler/syntax.ts";
import { type Context, isForeignNode } from "../context.ts";
import { diagnose, someOf } from "../diagnostics/catalogue.ts";
import { type Candidate, firstError } from "../find/findings.ts";
import { PAUSE_WORD } from "../find/marks.ts";
import { trace } from "../find/trace.ts";
import { mayStatePause } from "../find/written-options.ts";
import type { Diagnostic } from "../result.ts";
import type { ToolTypes } from "../signature/index.ts";
import { propertiesAt } from "../source/literals.ts";
import { declarationsNamedBy, holderOf, isClass } from "../source/nodes.ts";
import { commentsAt, locationOf } from "../source/text.ts";

/** A property that code reads: its name, and the expression or the variable that gets its value. */
interface Read {
  name: Syntax;
  value: Syntax;
}

/** The places in `scope` that name the variable or parameter `declaration`. */
function usesOf(compiler: Compiler, declaration: Syntax, scope: Syntax): Syntax[] {
  const uses: Syntax[] = [];
  const pending = [scope];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const isSpeltSo = node.text === declaration.name?.text && compiler.kind(node) === "Identifier";
    if (isSpeltSo && node !== declaration.name && declarationsNamedBy(compiler, node)[0] === declaration)
      uses.push(node);
    node.forEachChild((child) => void pending.push(child));
  }
  return uses.reverse();
}

/** The properties that `scope` reads by name of `value`, an expression or a declaration. */
function readsOf(compiler: Compiler, value: Syntax, scope: Syntax): Read[] {
  if (/^(Parameter|BindingElement|VariableDeclaration)$/.test(compiler.kind(value))) {
    if (compiler.kind(value.name) !== "ObjectBindingPattern") {
      return usesOf(compiler, value, scope).flatMap((use) => readsOf(compiler, use, scope));
    }
    const elements = listOf(value.name?.elements).filter(({ dotDotDotToken }) => !dotDotDotToken);
    return elements.map((element) => ({ name: element.propertyName ?? (element.name as Syntax), value: element }));
  }
  const holder = holderOf(compiler, value);
  const kind = compiler.kind(holder);
  if (kind === "VariableDeclaration") return readsOf(compiler, holder, scope);
  if (kind === "PropertyAccessExpression") return [{ name: holder.name as Syntax, value: holder }];
  const key = holder.argumentExpression;
  return key && compiler.kind(key) === "StringLiteral" ? [{ name: key, value: holder }] : [];
}

/** The names of the arguments that a guard reads. A hook has them in the `args` of its parameter. */
function argumentsReadBy(compiler: Compiler, guard: Syntax | undefined, isHook: boolean): Syntax[] {
  const source = guard && trace(compiler, guard);
  const parameter = source?.ending === "function" && !source.isCopy ? source.end.parameters?.[0] : undefined;
  if (!source || !parameter) return [];
  const reads = readsOf(compiler, parameter, source.end);
  const inArgs = (): Read[] =>
    reads.filter(({ name }) => name.text === "args").flatMap(({ value }) => readsOf(compiler, value, source.end));
  return (isHook ? inArgs() : reads).map(({ name }) => name);
}

/** A tool's own guard that reads an argument which the tool does not have would stop every call. */
export function checkArgumentNames(context: Context, { own }: Candidate, tool: string, types: ToolTypes): Diagnostic[] {
  const { compiler } = context;
  if (firstError(types.faults)) return [];
  const names = Object.keys(types.root.properties);
  const hooks = own.expressions.get("toolHooks");
  const guards = {
    requiresConfirmation: own.expressions.get("requiresConfirmation"),
    preHook: own.expressions.get("preHook"),
    "toolHooks.before": hooks && propertiesAt(compiler, hooks).properties.get("before")?.value,
  };
  return Object.entries(guards).flatMap(([option, guard]) =>
    argumentsReadBy(compiler, guard, option !== "requiresConfirmation").flatMap((read) => {
      const name = read.text;
      if (name === undefined || names.includes(name) || name in Object.prototype) return [];
      const values = { option, name, tool, suggestion: didYouMean(name, names), names: someOf(names) };
      return diagnose("unknownArgument", locationOf(read), values);
    }),
  );
}

/** Code in backticks and examples are prose. */
const QUOTED = /```[\s\S]*?```|`[^`\n]*`|@example\b[\s\S]*?(?=\s@[a-z]|$)/g;
const BARE_PAUSE = new RegExp(`(?<![\\w@])@${PAUSE_WORD.source}`, "i");
const TAG_WITHOUT_SIGN = /(?<![\w@.])tool\s*\(\s*\{[\s*]*["']?(\w+)/i;

function looseOptionIn(comment: string, statesPause: boolean): RegExpExecArray | undefined {
  const text = comment.replace(QUOTED, (quoted) => " ".repeat(quoted.length));
  const unsigned = TAG_WITHOUT_SIGN.exec(text);
  if (unsigned && Object.hasOwn(OPTIONS, camelCase(unsigned[1] as string))) return unsigned;
  return (!statesPause && BARE_PAUSE.exec(text)) || undefined;
}

/** `@requiresConfirmation` alone, or `tool({...})` with no `@`, in a comment of a tool or of its class. */
export function checkLooseOptions(context: Context, candidate: Candidate, tool: string): Diagnostic[] {
  const { compiler } = context;
  const { source, declaration, own, defaults } = candidate;
  const kit = isClass(compiler, declaration?.parent) ? [declaration?.parent as Syntax] : [];
  const statesPause = [own, defaults].some((options) => mayStatePause({ ...options, open: false }));
  for (const holder of [...source.holders, ...kit].filter((each) => !isForeignNode(context, each))) {
    const { fileName, text } = holder.getSourceFile();
    const first = compiler.kind(holder) === "VariableDeclaration" ? holder.parent : holder;
    const comments = [first.pos, ...listOf(holder.modifiers).map(({ end }) => end)].flatMap((at) =>
      commentsAt(text, at),
    );
    if (first !== holder) comments.push(...commentsAt(text, first.parent.pos));
    for (const comment of comments) {
      const found = looseOptionIn(comment.text, statesPause);
      if (!found) continue;
      const start = comment.start + found.index;
      const at = { fileName, start, end: start + found[0].length };
      return [
        diagnose("looseOption", at, { tool, text: found[1] && found[0].startsWith("@") ? found[0] : "tool({...})" }),
      ];
    }
  }
  return [];
}
