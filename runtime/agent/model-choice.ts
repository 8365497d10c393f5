import { notAModel } from "../errors/runs.ts";
import type { ModelChoice } from "../loop/middleware.ts";
import type { Model } from "../model/port.ts";
import { anthropic } from "../providers/anthropic/index.ts";

export function modelOf(choice: ModelChoice): Model {
  if (typeof choice === "string" && /^anthropic\/./.test(choice)) return anthropic(choice.slice("anthropic/".length));
  if (typeof (choice as Model)?.generate === "function") return choice as Model;
  throw notAModel(choice);
}
