/** Never run: types.test.ts has the compiler check it. */
import { expectTypeOf } from "vitest";
import { z } from "zod";
import {
  defineTool,
  type Int,
  type KitOptions,
  schemaOf,
  type Tool,
  type ToolContext,
  type ToolGroup,
  ToolKit,
  type ToolOptions,
  tool,
} from "../../runtime/index.ts";
import type { OptionName } from "../../runtime/spec/options.ts";

// The types and the option table name the same options.
expectTypeOf<keyof ToolOptions | keyof KitOptions>().toEqualTypeOf<OptionName>();

declare function add(a: Int, b?: number): Promise<number>;
expectTypeOf(tool(add, { timeout: "500ms", cacheTtl: 60 })(1.5)).toEqualTypeOf<Promise<number>>();
tool(add, { requiresConfirmation: async ({ a }, { deps }: ToolContext<{ limit: number }>) => a > deps.limit });
// @ts-expect-error the copy takes what the function takes
tool(add)("1");
// @ts-expect-error misspelt
tool(add, { requireConfirmation: true });
// @ts-expect-error no such unit
tool(add, { timeout: "5 minutes" });
// @ts-expect-error a verdict is a boolean
tool(add, { requiresConfirmation: () => "yes" });

class Counter {
  name = "counter";
  read(): void {
    this.secret();
  }
  reset = (): void => {};
  private secret(): void {}
}
expectTypeOf(tool(new Counter())).toEqualTypeOf<ToolGroup>();
expectTypeOf(tool(new Counter(), { include: ["read", "reset"], timeout: 1 })).toEqualTypeOf<ToolGroup>();
expectTypeOf(tool([add], { prefix: "x_" })).toEqualTypeOf<ToolGroup>();
expectTypeOf(tool({} as object)).toEqualTypeOf<ToolGroup>();
export const toolsOfAny = <Kit extends Counter>(kit: Kit): Tool[] => tool(kit, { prefix: "x_" }).functions();
// @ts-expect-error not a method
tool(new Counter(), { include: ["name"] });
// @ts-expect-error not public
tool(new Counter(), { exclude: ["secret"] });
// @ts-expect-error for single tools only
tool(new Counter(), { cacheResults: true });

const guarded = { requiresConfirmation: true };

class Shop extends ToolKit<Shop> {
  constructor() {
    super({ include: ["buy"], prefix: "shop_" });
  }
  @tool
  look(): void {}
  @tool({ requiresConfirmation: ({ cents }) => cents > 5 })
  buy(_cents: number): void {}
  @tool
  list = (page: number): number => page;
  @tool(guarded)
  sell = (): void => {};
  // @ts-expect-error misspelt
  @tool({ requireConfirmation: true })
  steal(): void {}
}
expectTypeOf(new Shop().functions()).toEqualTypeOf<Tool[]>();

export class Stall extends ToolKit<Stall> {
  constructor() {
    // @ts-expect-error no such method
    super({ exclude: ["buy"] });
  }
  look(): void {}
}

const about = { name: "a", description: "A." };
const measured = defineTool({
  ...about,
  input: z.object({ text: z.string().transform((text) => text.length) }),
  requiresConfirmation: ({ text }) => expectTypeOf(text).toEqualTypeOf<number>(),
  run: async ({ text }, { deps }: ToolContext<{ unit: string }>) => `${text.toFixed()} ${deps.unit}`,
});
expectTypeOf(measured).toEqualTypeOf<Tool<string>>();
expectTypeOf(tool(measured, { name: "b" })).toEqualTypeOf<Tool<string>>();
expectTypeOf(defineTool({ ...about, input: schemaOf<{ at: Date }>(), run: ({ at }) => at })).toEqualTypeOf<
  Tool<Date>
>();

declare function yielding(): AsyncGenerator<number, void>;
declare function returning(): Generator<number, string>;
expectTypeOf(defineTool({ ...about, run: yielding })).toEqualTypeOf<Tool<number[]>>();
expectTypeOf(defineTool({ ...about, run: returning })).toEqualTypeOf<Tool<string>>();
// @ts-expect-error not in the schema
defineTool({ ...about, input: z.object({ a: z.string() }), run: ({ b }) => b });
// @ts-expect-error no description
defineTool({ name: "a", run() {} });
// @ts-expect-error only true approves
measured.call({}, { answer: { approve: false } });
