/** Rewrites a script's commands that compile or run the source without toolwright into ones that go through it. */

/** What the rewriting needs to know of the project. */
export interface Facts {
  /** Whether `tsc` writes JavaScript for this `--project`, or for the default one. */
  emits(project: string | undefined): boolean;
  /** Whether a path in a script is a JavaScript file that the project compiles tools in. */
  isOwnScript(path: string): boolean;
  hasOwnScripts: boolean;
  hasPatch: boolean;
}

/** `isSure` is off where a flag had no counterpart and was dropped. */
export interface Rewritten {
  text: string;
  isSure: boolean;
}

type Rewrite = (args: string[], facts: Facts) => Rewritten | undefined;

export const REGISTER = "--import toolwright/register";

const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s"'])+/g;
/** One command: all up to the next operator of the shell. */
const COMMAND = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\d?>&\d|[^"'&|;()])+/g;
/** The words that may stand before a command's name. */
const PREFIX = /^(\w+=.*|cross-env|npx|dotenv|--)$/;

const isTypeScript = (word: string): boolean => /\.([cm]?ts|tsx)["']?$/.test(word);

const sure = (...words: string[]): Rewritten => ({ text: words.join(" "), isSure: true });

function compiler(args: string[], { emits, hasPatch }: Facts): Rewritten | undefined {
  if (args.some((word) => /^(--noEmit|--emitDeclarationOnly|--clean|--init|-v|--version)$/.test(word)))
    return undefined;
  const at = args.findIndex((word) => /^(-p|--project|-b|--build)$/.test(word));
  const project = at >= 0 && !args[at + 1]?.startsWith("-") ? args[at + 1] : undefined;
  if (!emits(project)) return undefined;
  if (hasPatch) return sure("tspc", ...args);
  const isWatch = (word: string): boolean => word === "-w" || word === "--watch";
  const isKnown = (word: string, index: number): boolean =>
    index === at || word === project || isWatch(word) || word === "--preserveWatchOutput";
  const words = ["toolwright build", ...(project ? ["-p", project] : []), ...(args.some(isWatch) ? ["--watch"] : [])];
  return { text: words.join(" "), isSure: args.every(isKnown) };
}

/** What `register` does in their place. */
const REPLACED_LOADER = /^(tsx|ts-node|tsconfig-paths|@swc-node\/register|esbuild-register)(\/|$)/;
const NEEDLESS_FLAG =
  /^(-T|--transpile-only|--esm|--files|--swc|--respawn|--no-cache|--clear-screen=.*|--experimental-(strip|transform)-types)$/;
const FLAG_WITH_VALUE = /^(-r|--require|--import|--loader|--env-file|--watch-path|--test-reporter)$/;
const NODE_FLAG = /^--(watch|test|inspect|env-file|enable-source-maps|no-warnings|max-old|conditions=|experimental-)/;

/** Splits the arguments of Node or one of its stand-ins into the flags that Node still needs, and the program. */
function readRunner(args: string[]): { flags: string[]; program: string[]; hadLoader: boolean; isSure: boolean } {
  const words = args.flatMap((word) => /^(--(?:import|require|loader))=(.*)/.exec(word)?.slice(1) ?? word);
  const found = { flags: [] as string[], program: words, hadLoader: false, isSure: true };
  while (words[0]?.startsWith("-")) {
    const flag = words.shift() as string;
    if (FLAG_WITH_VALUE.test(flag)) {
      const name = words.shift() ?? "";
      if (REPLACED_LOADER.test(name)) found.hadLoader = true;
      else found.flags.push(flag, name);
    } else if (!NEEDLESS_FLAG.test(flag)) {
      if (NODE_FLAG.test(flag)) found.flags.push(flag);
      else found.isSure = false;
      // An unknown flag may have a value.
      if (!found.isSure && words[0] && !/^-|\.[cm]?[jt]sx?["']?$/.test(words[0])) words.shift();
    }
  }
  return found;
}

function runner(args: string[], ...moreFlags: string[]): Rewritten {
  const { flags, program, isSure } = readRunner(args);
  return { text: ["node", ...moreFlags, REGISTER, ...flags, ...program].join(" "), isSure };
}

function node(args: string[], facts: Facts): Rewritten | undefined {
  const { flags, program, hadLoader } = readRunner(args);
  const [file] = program;
  // Jest and Vitest load files in their own way.
  if (program.some((word) => /\b(jest|vitest)\b/.test(word))) return undefined;
  if (hadLoader) return runner(args);
  const runsTests = flags.includes("--test") && (facts.hasOwnScripts || program.some(isTypeScript));
  const runsSource = file !== undefined && (isTypeScript(file) || facts.isOwnScript(file));
  return runsTests || runsSource ? sure("node", REGISTER, ...args) : undefined;
}

/** With no `--exec`, nodemon runs a `.ts` file through ts-node. */
function nodemon(args: string[], facts: Facts): Rewritten | undefined {
  const at = args.findIndex((word) => word === "--exec" || word === "-x");
  if (at < 0) {
    const runsSource = args.some((word) => isTypeScript(word) || facts.isOwnScript(word));
    return runsSource ? sure("nodemon", `--exec "node ${REGISTER}"`, ...args) : undefined;
  }
  const command = args[at + 1]?.replace(/^(["'])(.*)\1$/, "$2") ?? "";
  // nodemon adds the file to a command that has none.
  const inner = /^(tsx|ts-node)$/.test(command) ? runner([]) : rewriteScript(command, facts);
  return inner && { ...inner, text: ["nodemon", ...args.with(at + 1, `"${inner.text}"`)].join(" ") };
}

function concurrently(args: string[], facts: Facts): Rewritten | undefined {
  const inner = args.map((word) => (/^(["']).*\1$/.test(word) ? rewriteScript(word.slice(1, -1), facts) : undefined));
  if (inner.every((each) => !each)) return undefined;
  const words = args.map((word, index) => (inner[index] ? word[0] + inner[index].text + word[0] : word));
  const isSure = inner.every((each) => !each || (each.isSure && !each.text.includes('"')));
  return { text: ["concurrently", ...words].join(" "), isSure };
}

const REWRITES = new Map<string, Rewrite>([
  ["tsc", compiler],
  ["tspc", (args, facts) => (facts.hasPatch ? undefined : compiler(args, facts))],
  ["tsx", (args) => (args[0] === "watch" ? runner(args.slice(1), "--watch") : runner(args))],
  ["ts-node", (args) => runner(args)],
  ["ts-node-esm", (args) => runner(args)],
  ["ts-node-dev", (args) => runner(args, "--watch")],
  ["tsnd", (args) => runner(args, "--watch")],
  ["node", node],
  ["nodemon", nodemon],
  ["concurrently", concurrently],
]);

/** `undefined` when the script needs no change. */
export function rewriteScript(script: string, facts: Facts): Rewritten | undefined {
  let isSure = true;
  const text = script.replace(COMMAND, (command) => {
    const [, body = "", redirection] = /^(.*?)(\s+\d?>[^"']*)?$/s.exec(command) ?? [];
    const words: string[] = body.match(WORD) ?? [];
    const at = words.findIndex((word) => !PREFIX.test(word));
    // With no arguments, these start a prompt that reads TypeScript.
    const isPrompt = /^\s*(tsx|ts-node)\s*$/.test(command);
    const rewrite = isPrompt || command.includes("toolwright") ? undefined : REWRITES.get(words[at] ?? "");
    const rewritten = rewrite?.(words.slice(at + 1), facts);
    if (!rewritten) return command;
    isSure &&= rewritten.isSure;
    const prefix = words.slice(0, at).filter((word) => word !== "npx");
    return body.replace(body.trim(), () => [...prefix, rewritten.text].join(" ")) + (redirection ?? "");
  });
  return text === script ? undefined : { text, isSure };
}
