/** The order tools as most programs list them: each imported by name, and all written out in one call. */
import { orderTools } from "./order-tools.ts";

const AGENTS = {
  toolwright: (names: string): string => `import { Agent } from "toolwright";
export const agent = new Agent("anthropic/claude-sonnet-5-6", { tools: [${names}] });`,
  "AI SDK": (names: string): string => `import { ToolLoopAgent } from "ai";
export const agent = new ToolLoopAgent({ model: "anthropic/claude-sonnet-5-6", tools: { ${names} } });`,
};

export function inlineTools(contender: keyof typeof AGENTS, count: number): Record<string, string> {
  const { "src/tools.ts": _, ...files } = orderTools(contender, count);
  const parts = Object.entries(files).map(([path, text]) => {
    const [code = "", list = ""] = text.split("export const tools");
    return {
      path,
      names: list.match(/placeOrder\d+/g)?.join(", "),
      code: code.replace(/^import type .*/, "").replaceAll("const placeOrder", "export const placeOrder"),
    };
  });
  const imports = parts.map(({ path, names }) => `import { ${names} } from "./${path.slice(4, -3)}.js";\n`);
  return {
    ...Object.fromEntries(parts.map(({ path, code }) => [path, code])),
    "src/agent.ts": imports.join("") + AGENTS[contender](parts.map(({ names }) => names).join(", ")),
  };
}
