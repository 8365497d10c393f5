import { tools } from "./tools.js";

const { coerce, validate } = tools[0].application.functions[0];

export function check(args: unknown): unknown {
  const result = validate(coerce(args));
  return result.success ? result.data : undefined;
}
