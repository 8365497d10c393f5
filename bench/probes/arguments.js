/** Prints the nanoseconds that one library takes to check a call's arguments. */
import assert from "node:assert/strict";

const [checker, json, expected] = process.argv.slice(2);
const { check } = await import(checker);

assert.deepEqual(check(JSON.parse(json)), JSON.parse(expected));
assert.equal(check({ ...JSON.parse(json), priority: "never" }), undefined);

// Each call gets arguments that are freshly parsed, as in a run, and few enough at a time to stay in the CPU's cache.
process.on("message", () => {
  const [batches, size] = [200, 200];
  let ms = 0;
  for (let batch = 0; batch < batches; batch++) {
    const calls = Array.from({ length: size }, () => JSON.parse(json));
    const start = performance.now();
    const passed = calls.every(check);
    ms += performance.now() - start;
    assert(passed);
  }
  process.send((ms * 1e6) / (batches * size));
});
process.send("ready");
