/** A run's task is its plan, as JSON, so one stand-in can play thousands of different runs at once. */
import { type Responder, type Turn, textOf, toolResults } from "../support/stand-in/index.ts";

export interface Plan {
  /** Tells this run from the others, where a step has several replies. */
  id?: number;
  /** For each step, the replies to its first request, its second, and so on. The last one repeats. */
  steps: Turn[][];
  /** How often to go through `steps`. */
  times?: number;
}

export const taskOf = (plan: Plan): string => JSON.stringify(plan);

/** After its last step, a plan answers with the results that it was last sent. */
export function playPlans(): Responder {
  const requests = new Map<string, number>();
  return (request) => {
    const { id, steps, times = 1 }: Plan = JSON.parse(textOf(request.messages[0]?.content));
    const step = request.messages.filter(({ role }) => role === "assistant").length;
    const replies = step < steps.length * times && steps[step % steps.length];
    if (!replies)
      return toolResults(request)
        .map(({ content }) => textOf(content))
        .join("\n");
    const before = requests.get(`${id} ${step}`) ?? 0;
    requests.set(`${id} ${step}`, before + 1);
    return replies[Math.min(before, replies.length - 1)] as Turn;
  };
}
