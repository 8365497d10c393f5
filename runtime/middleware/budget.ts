import { checkNames } from "../base/check-names.ts";
import { stopped, wrongOption } from "../errors/runs.ts";
import type { Middleware } from "../index.ts";
import { promptTokens } from "../model/usage.ts";

/** The options of `budget`. */
export interface BudgetOptions {
  /** Input, output and cached tokens together, across resumes and sub-agents. */
  tokens: number;
}

/** Stops a run that has used `tokens` before its next request, with the code `stopped`. */
export function budget(options: BudgetOptions): Middleware {
  const { tokens } = { ...options };
  checkNames("budget()", { ...options }, ["tokens"]);
  if (typeof tokens !== "number" || !(tokens >= 0)) throw wrongOption("tokens", "a number, as in { tokens: 200_000 }");
  return {
    model(request, next) {
      const used = promptTokens(request.usage) + request.usage.outputTokens;
      if (used >= tokens) throw stopped(`The budget of ${tokens} tokens, with ${used} used,`);
      return next(request);
    },
  };
}
