/** The edits that the tests make to fixtures/projects/all-forms, and what each should lead to. */
import type { Sandbox } from "./sandbox.ts";

const NOTE = " *   note: Text for the label.";

export const dropDescription = (project: Sandbox) => project.replace("src/tools.ts", NOTE, " * ");
export const restoreDescription = (project: Sandbox) =>
  project.replace("src/tools.ts", "ship.\n * \n", `ship.\n${NOTE}\n`);

/** The error for the dropped description, at the parameter. */
export const MISSING_NOTE = /src\/tools\.ts\(13,36\): error TS990\d{3}: .*"note"/;

export const THROW_SITE = /src\/tools\.ts:14:\d+/;

export const setMaximum = (project: Sandbox, maximum: number) =>
  project.write(
    "src/types/order.ts",
    project.read("src/types/order.ts").replace(/@maximum \d+/, `@maximum ${maximum}`),
  );

export const addSpeed = (project: Sandbox) => project.replace("src/types/order.ts", '"fast"', '"fast" | "warp"');
