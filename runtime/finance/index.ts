export type { YFinanceOptions } from "./options.ts";
export { YFinanceTools } from "./tools.ts";
