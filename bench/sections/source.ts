import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { against } from "../measuring/report.ts";
import { medians, node, secondsOf } from "../measuring/sample.ts";
import type { Row, Section } from "../measuring/section.ts";
import { orderTools } from "../projects/order-tools.ts";
import { programFile, project } from "../projects/project.ts";
import { useTypeScript7 } from "../projects/workspace.ts";

/** Makes the agent, with its model and its one tool, and sends nothing. */
const MAIN = `import { start } from "./agent.js";
console.log(typeof start({ apiKey: "none", baseURL: "http://127.0.0.1", fetch }));`;

function sourceProject(contender: "toolwright" | "AI SDK"): string {
  const files = { "src/agent.ts": programFile(contender, "agent.ts"), "src/main.ts": MAIN };
  return project(contender, "source", { ...orderTools(contender, 1), ...files });
}

/** `--import tsx` is tsx's quickest form: its own command starts a second process. */
function timedStart(folder: string, loader: string, isEdited: boolean): () => Promise<number> {
  return async () => {
    if (isEdited) appendFileSync(join(folder, "src/orders0.ts"), `// ${performance.now()}\n`);
    await setTimeout(30);
    return secondsOf(() => assert.match(node(["--import", loader, "src/main.ts"], folder), /function/));
  };
}

async function rowsFor(isEdited: boolean, rounds: number): Promise<Row[]> {
  const times = await medians(
    {
      6: timedStart(sourceProject("toolwright"), "toolwright/register", isEdited),
      7: timedStart(useTypeScript7(sourceProject("toolwright")), "toolwright/register", isEdited),
      tsx: timedStart(sourceProject("AI SDK"), "tsx", isEdited),
    },
    rounds,
  );
  return ([6, 7] as const).map((version) => {
    const values = { toolwright: times[version], "AI SDK": times.tsx };
    const measure = `${isEdited ? "After an edit of the tool" : "Nothing changed"}, TypeScript ${version}, s`;
    return { measure, values, comparison: against(values, ["AI SDK"], isEdited ? undefined : 0.5) };
  });
}

export default {
  title: "Start from source, one tool, beside tsx",
  measure: async ({ quick }) => [...(await rowsFor(false, quick ? 3 : 15)), ...(await rowsFor(true, quick ? 1 : 5))],
} satisfies Section;
