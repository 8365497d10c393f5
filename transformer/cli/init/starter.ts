/** The first files of a project that has none. */
import { ENTRY } from "./tsconfig.ts";

export function starterConfig(sourceFolder: string): string {
  const compilerOptions = {
    target: "es2022",
    module: "nodenext",
    strict: true,
    skipLibCheck: true,
    sourceMap: true,
    rootDir: sourceFolder,
    outDir: "dist",
    plugins: [ENTRY],
  };
  return `${JSON.stringify({ compilerOptions, ...(sourceFolder !== "." && { include: [sourceFolder] }) }, null, 2)}\n`;
}

export const STARTER_SOURCE = `import { Agent, toolsOf } from "toolwright";

declare const process: { env: { ANTHROPIC_API_KEY?: string } }; // Or install @types/node.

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
