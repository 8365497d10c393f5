import { warmMedians } from "../measuring/probes.ts";
import { against } from "../measuring/report.ts";
import { mapValues } from "../measuring/sample.ts";
import type { Section } from "../measuring/section.ts";
import { type Contender, ORDER, orderTools } from "../projects/order-tools.ts";
import { compileProgram } from "../projects/project.ts";

/** The same order as a model sometimes sends it: a number as text, and an object as JSON text. */
const NEEDS_REPAIR = {
  ...ORDER,
  items: ORDER.items.map((item) => ({ ...item, quantity: String(item.quantity) })),
  address: JSON.stringify(ORDER.address),
};

const checker = (contender: Contender): string => compileProgram(contender, "check", orderTools(contender, 1));

export default {
  title: "Checking one call's arguments",
  async measure({ quick }) {
    const measure = <Name extends string>(checkers: Record<Name, string>, args: object) =>
      warmMedians(
        "arguments.js",
        mapValues(checkers, (path) => [path, JSON.stringify(args), JSON.stringify(ORDER)]),
        quick ? 5 : 21,
      );
    const repairers = { toolwright: checker("toolwright"), typia: checker("typia") };
    const valid = await measure({ ...repairers, zod: checker("AI SDK") }, ORDER);
    const repaired = await measure(repairers, NEEDS_REPAIR);
    return [
      { measure: "Valid arguments, ns", values: valid, comparison: against(valid, ["typia"], 0.4) },
      {
        measure: "Arguments that need three repairs, ns",
        values: repaired,
        comparison: against(repaired, ["typia"], 0.5),
      },
    ];
  },
} satisfies Section;
