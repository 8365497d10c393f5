/** The first files of a project that has none. */
import { dirname } from "node:path";
import { isJavaScript, realPathOf } from "../../project/files.ts";
import { findInstalled } from "../../project/find-compiler.ts";
import { readTree } from "../../project/tree.ts";
import { REGISTER } from "./command-line.ts";
import type { Package } from "./package.ts";
import { ENTRY } from "./tsconfig.ts";

/** Build output and reports, which a project with no config cannot name for us. */
const NOT_SOURCE = ["dist", "build", "coverage"];

function configText(options: object, files: object, hasNodeTypes: boolean): string {
  // From TypeScript 6, no package under @types is read unless it is named.
  const types = hasNodeTypes ? { types: ["node"] } : {};
  const common = { target: "es2022", module: "nodenext", strict: true, skipLibCheck: true, ...types };
  return `${JSON.stringify({ compilerOptions: { ...common, ...options, plugins: [ENTRY] }, ...files }, null, 2)}\n`;
}

function createFirstTool(target: Package, hasNodeTypes: boolean): void {
  const { changes, manifest } = target;
  const command = `node ${REGISTER} src/agent.ts`;
  target.setInManifest(["type"], "module");
  changes.edit(target.path("src/agent.ts"), "created, with a first tool", () => starterSource(hasNodeTypes));
  if (!manifest.scripts?.start) target.setInManifest(["scripts", "start"], command);
  changes.advice.add(`Run it with: ${manifest.scripts?.start ? command : "npm start"}`);
}

/** Writes a config for the sources that are there, and gives those. With none, it writes a first tool too. */
export function createProject(configFile: string, target: Package): string[] {
  const folder = dirname(configFile);
  const hasNodeTypes = findInstalled(folder, "@types/node") !== undefined;
  const skipped = NOT_SOURCE.map((name) => target.path(name));
  const all = readTree({ roots: [folder], skipped, allowJs: true }).sources;
  const sources = all.filter((fileName) => !/\.(config|d)\.[cm]?[jt]s$/.test(fileName));
  const typeScript = sources.filter((fileName) => !isJavaScript(fileName));
  if (sources.length > 0 && typeScript.length === 0) {
    const text = configText({}, { exclude: ["node_modules", ...NOT_SOURCE] }, hasNodeTypes);
    target.changes.edit(target.path("jsconfig.json"), "created", () => text);
    return sources.map(realPathOf);
  }
  const isInSrc = typeScript.length === 0 || typeScript.some((fileName) => fileName.startsWith(`${folder}/src/`));
  const options = { sourceMap: true, rootDir: isInSrc ? "src" : ".", outDir: "dist" };
  target.changes.edit(configFile, "created", () =>
    configText(options, isInSrc ? { include: ["src"] } : {}, hasNodeTypes),
  );
  if (sources.length === 0) createFirstTool(target, hasNodeTypes);
  return typeScript.map(realPathOf);
}

const PROCESS = "\ndeclare const process: { env: { ANTHROPIC_API_KEY?: string } }; // Or install @types/node.\n";

const starterSource = (hasNodeTypes: boolean): string => `import { Agent, toolsOf } from "toolwright";
${hasNodeTypes ? "" : PROCESS}
/**
 * Count the days from one date to another.
 *
 * Args:
 *   from: The first date.
 *   to: The last date.
 * @tool
 */
export function daysBetween(from: Date, to: Date): number {
  return Math.round((to.getTime() - from.getTime()) / 86_400_000);
}

if (process.env.ANTHROPIC_API_KEY) {
  const agent = new Agent("anthropic/claude-sonnet-5-6", { tools: [daysBetween] });
  await agent.printDo("How many days are there from 1 March 2024 to Christmas Day that year?");
} else {
  for (const tool of toolsOf(daysBetween)) {
    console.log("The model would see:", JSON.stringify(tool.inputSchema, null, 2));
    const args = { from: "2024-03-01T00:00:00Z", to: "2024-12-25T00:00:00Z" };
    console.log(\`\${tool.name}(\${JSON.stringify(args)}) =\`, await tool.call(args));
  }
  console.log("Set ANTHROPIC_API_KEY to let a model call it.");
}
`;
