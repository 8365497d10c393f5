/** `toolwright/middleware`. Each is written on the public `Middleware` interface, as yours would be. */
export { type BudgetOptions, budget } from "./budget.ts";
export { type CompactOptions, compact } from "./compact.ts";
export { fallback } from "./fallback.ts";
