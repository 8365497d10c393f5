/** Finds the public functions of real packages from their types alone, and writes a program that wraps each one. */
import { join } from "node:path";
import ts from "typescript";

export interface Sdk {
  name: string;
  /** Declares `sdk`: the package's client, or its module. Nothing is ever constructed or called. */
  declaration: string;
}

const client = (name: string, imported: string, member = ""): Sdk => ({
  name,
  declaration: `import type { ${imported} as Client } from "${name}";\ndeclare const sdk: Client${member};`,
});

const wholeModule = (name: string): Sdk => ({ name, declaration: `import * as sdk from "${name}";` });

export const SDKS: Sdk[] = [
  client("stripe", "default"),
  client("@octokit/rest", "Octokit", '["rest"]'),
  client("@slack/web-api", "WebClient"),
  client("@notionhq/client", "Client"),
  client("@aws-sdk/client-s3", "S3"),
  wholeModule("date-fns"),
  wholeModule("node:fs/promises"),
  client("openai", "default"),
  client("ioredis", "Redis"),
  client("@google-cloud/storage", "Bucket"),
];

export interface SdkFunction {
  /** Such as `sdk.refunds.create`. */
  path: string;
  /** The names of the parameters of all its overloads. */
  parameters: string[];
}

const MAX_DEPTH = 4;

/** Public, and declared by the package that `home` is in: so no `EventEmitter.on`. A client's `config` is no API. */
function isPublic(member: ts.Symbol, home: string): boolean {
  const declaration = member.declarations?.[0];
  if (!declaration || !/^[A-Za-z]\w*$/.test(member.name) || /^(default|config)$/.test(member.name)) return false;
  const isHidden = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return !isHidden && declaration.getSourceFile().fileName.includes(home);
}

function functionsBelow(checker: ts.TypeChecker, root: ts.Type, home: string): SdkFunction[] {
  const found: SdkFunction[] = [];
  const seen = new Set([root]);
  const holders = [{ type: root, path: "sdk", depth: 1 }];
  for (const holder of holders) {
    for (const member of holder.type.getProperties().filter((each) => isPublic(each, home))) {
      const type = checker.getTypeOfSymbol(member);
      const path = `${holder.path}.${member.name}`;
      const signatures = type.getCallSignatures();
      if (signatures.length > 0) {
        found.push({ path, parameters: signatures.flatMap(({ parameters }) => parameters.map(({ name }) => name)) });
      } else if (!seen.has(type) && holder.depth < MAX_DEPTH && type.getConstructSignatures().length === 0) {
        seen.add(type);
        holders.push({ type, path, depth: holder.depth + 1 });
      }
    }
  }
  return found;
}

/** `folder` is a project that can import the package. */
export function functionsOf({ name, declaration }: Sdk, folder: string): SdkFunction[] {
  const fileName = join(folder, "find.ts");
  ts.sys.writeFile(fileName, `${declaration}\nsdk;`);
  const options = {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    types: ["node"],
    configFilePath: join(folder, "tsconfig.json"),
  };
  const program = ts.createProgram([fileName], options);
  const last = program.getSourceFile(fileName)?.statements.at(-1) as ts.ExpressionStatement;
  const checker = program.getTypeChecker();
  const home = name.startsWith("node:") ? "/@types/node/" : `/node_modules/${name.split("/")[0]}/`;
  return functionsBelow(checker, checker.getTypeAtLocation(last.expression), home);
}

/** The line of the first function in what `wrapEach` writes. */
export const firstLine = ({ declaration }: Sdk): number => declaration.split("\n").length + 2;

/** One line for each function. All get a description, as some packages have none. */
export const wrapEach = ({ declaration }: Sdk, functions: readonly SdkFunction[]): string =>
  [
    'import { tool } from "toolwright";',
    declaration,
    ...functions.map(({ path }) => `tool(${path}, { description: "Does what its name says." });`),
  ].join("\n");
