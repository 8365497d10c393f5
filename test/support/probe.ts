import { z } from "zod";
import type { defineTool, ToolContext, ToolOptions } from "../../runtime/index.ts";

/**
 * Gives `probe`, which makes a tool with one optional argument, `id`. Its `runs` has the `id` of each time that it
 * started. `define` is passed in, as some suites test the source and others the packed package.
 */
export function probeFrom(define: typeof defineTool) {
  return (
    name: string,
    options: ToolOptions & { description?: string } = {},
    body: (id: string, context: ToolContext) => unknown = (id) => `${name} ${id}`.trim(),
  ) => {
    const runs: string[] = [];
    const tool = define({
      name,
      description: `Does ${name}.`,
      input: z.object({ id: z.string().optional() }),
      ...options,
      run({ id = "" }, context) {
        runs.push(id);
        return body(id, context);
      },
    });
    return { tool, runs };
  };
}
