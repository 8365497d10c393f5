/** The decoder, with repair off, against the JSON Schema Test Suite. */
import { readFileSync } from "node:fs";
import { createDecoder } from "../../runtime/decode/index.ts";

export function judgeSchemaSuite(path: string): string[] {
  const groups = JSON.parse(readFileSync(path, "utf8"));
  const failures: string[] = [];
  let [total, agreed] = [0, 0];
  for (const { file, description, schema, tests } of groups) {
    const decode = createDecoder({ schema }, "none");
    for (const { data, valid } of tests) {
      total++;
      if (decode(data).ok === valid) agreed++;
      else failures.push(`${file}, ${description}: ${JSON.stringify(data)} should be ${valid ? "valid" : "invalid"}`);
    }
  }
  console.log(
    `\nJSON Schema Test Suite: ${agreed} of ${total} tests agree, in ${groups.length} groups. None is left out.`,
  );
  return failures;
}
