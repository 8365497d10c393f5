// Needs the package yahoo-finance2.
import { Agent } from "toolwright";
import { YFinanceTools } from "toolwright/finance";

const analyst = new Agent("anthropic/claude-sonnet-5-6", {
  system: "You are a stock analyst. Give each figure with its currency, and say what the data cannot tell.",
  tools: [new YFinanceTools({ analystRecommendations: true, keyFinancialRatios: true, technicalIndicators: true })],
});

await analyst.printDo(`Write a short note on ${process.argv[2] ?? "AAPL"}: its price, valuation and trend.`);
