import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { mapValues, median } from "../measuring/sample.ts";
import type { Section } from "../measuring/section.ts";
import { compileProgram } from "../projects/project.ts";
import { benchFile } from "../projects/workspace.ts";

export default {
  title: "The runtime's features, at one and ten times the size",
  async measure({ quick }) {
    const program = compileProgram("toolwright", "features", {});
    const cwd = dirname(program);
    execFileSync(process.execPath, [benchFile("probes/features.js"), program, quick ? "9" : "25", "samples.json"], {
      cwd,
      env: { ...process.env, XDG_STATE_HOME: cwd },
      stdio: ["ignore", "ignore", "inherit"],
    });
    const samples: Record<string, Record<"small" | "large", number[]>> = JSON.parse(
      readFileSync(join(cwd, "samples.json"), "utf8"),
    );
    return Object.entries(samples).map(([name, bySize]) => {
      const values = mapValues(bySize, median);
      return { measure: `${name}, ms`, values, comparison: { ratio: values.large / values.small, against: "small" } };
    });
  },
} satisfies Section;
