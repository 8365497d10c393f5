/** Answers on their way to the workflow. */
import type { Answers } from "../../call/step.ts";
import { answersNotAnObject } from "../../errors/resume.ts";
import { toJson } from "../../results/json.ts";
import type { Answer } from "../../tools/types.ts";
import { checkSize } from "./protocol.ts";

function asJson(answer: Answer): Answer {
  const fields = Object.entries(answer ?? {});
  // `{ result: undefined }` is a whole answer, which JSON would make empty.
  const set = fields.length > 1 ? fields.filter(([, value]) => value !== undefined) : fields;
  // Whoever passes an Error has not chosen to share its message.
  const written = set.map(([key, value]) => [key, key === "error" && typeof value !== "string" ? {} : toJson(value)]);
  return Object.fromEntries(written);
}

/** `given` as JSON that fits a payload. Dates, maps and the like are written as they are in a tool's result. */
export function answersAsJson(given: Answers): Answers {
  if (Object.prototype.toString.call(given) !== "[object Object]") throw answersNotAnObject();
  const answered = Object.entries(given).filter(([, answer]) => answer !== undefined);
  const answers = Object.fromEntries(answered.map(([id, answer]) => [id, asJson(answer)]));
  checkSize("answer", answers);
  return answers;
}
