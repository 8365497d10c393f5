import type { KitOptions } from "../tools/tool-options.ts";

/** Which tools the kit offers, and defaults for their options. */
export interface YFinanceOptions extends Omit<KitOptions, "include" | "exclude"> {
  /** `getCurrentStockPrice`. The only flag that is on by default. */
  stockPrice?: boolean | undefined;
  /** `getCompanyInfo` */
  companyInfo?: boolean | undefined;
  /** `getAnalystRecommendations` */
  analystRecommendations?: boolean | undefined;
  /** `getCompanyNews` */
  companyNews?: boolean | undefined;
  /** `getStockFundamentals` */
  stockFundamentals?: boolean | undefined;
  /** `getIncomeStatements` */
  incomeStatements?: boolean | undefined;
  /** `getKeyFinancialRatios` */
  keyFinancialRatios?: boolean | undefined;
  /** `getHistoricalStockPrices` */
  historicalPrices?: boolean | undefined;
  /** `getTechnicalIndicators` */
  technicalIndicators?: boolean | undefined;
  /** Turns on every flag that is not set to `false`. */
  enableAll?: boolean | undefined;
  /** Makes the requests to Yahoo, in place of the global `fetch`. */
  fetch?: typeof fetch | undefined;
}

const METHODS = {
  stockPrice: "getCurrentStockPrice",
  companyInfo: "getCompanyInfo",
  analystRecommendations: "getAnalystRecommendations",
  companyNews: "getCompanyNews",
  stockFundamentals: "getStockFundamentals",
  incomeStatements: "getIncomeStatements",
  keyFinancialRatios: "getKeyFinancialRatios",
  historicalPrices: "getHistoricalStockPrices",
  technicalIndicators: "getTechnicalIndicators",
} as const satisfies Partial<Record<keyof YFinanceOptions, string>>;

type Flag = keyof typeof METHODS;

/** The flags become an allow-list. Every other option is left for `ToolKit` to check. */
export function toKitOptions({ enableAll = false, fetch: _, ...options }: YFinanceOptions): KitOptions {
  const enabled = (Object.keys(METHODS) as Flag[]).filter(
    (flag) => options[flag] ?? (enableAll || flag === "stockPrice"),
  );
  const defaults = Object.entries(options).filter(([name]) => !Object.hasOwn(METHODS, name));
  return { include: enabled.map((flag) => METHODS[flag]), ...Object.fromEntries(defaults) };
}
