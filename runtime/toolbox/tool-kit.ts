import { pausesOf } from "../spec/options.ts";
import { expectPauses } from "../tools/current-call.ts";
import { KIT_OPTIONS } from "../tools/kit.ts";
import type { Tool } from "../tools/tool.ts";
import type { KitOptions, MethodName } from "../tools/tool-options.ts";
import { toolsOf } from "./tool-set.ts";

/**
 * The base of a class whose `@tool` methods are tools, and whose other methods are not.
 * Write `class Shop extends ToolKit<Shop>` to have `include` and `exclude` checked by the compiler.
 */
export class ToolKit<Self = Record<string, () => unknown>> {
  constructor(options: KitOptions<MethodName<Self>> = {}) {
    Object.defineProperty(this, KIT_OPTIONS, { value: options });
    const layers = [options, ...Object.values(options.methods ?? {})];
    if (layers.some((layer) => pausesOf(Object(layer)).length > 0)) expectPauses();
  }

  /** The kit's tools, bound to this instance. */
  functions(): Tool[] {
    return toolsOf(this);
  }
}
