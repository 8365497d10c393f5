/** Prints the milliseconds that one library takes to cut 1 MB of rows to their public type and write them as text. */
import assert from "node:assert/strict";

const [program, limit] = process.argv.slice(2);

const rows = Array.from({ length: 6500 }, (_, id) => ({
  id,
  name: `User number ${id}`,
  email: `user${id}@example.com`,
  passwordHash: "secret".repeat(5),
  isActive: id % 3 > 0,
  tags: ["customer", `group-${id % 7}`],
  address: { city: "Bergen", zip: String(5000 + (id % 99)), doorCode: "secret" },
}));
const encode = (await import(program)).start(rows, Number(limit));

const text = await encode();
assert.ok(!text.includes("secret") && text.includes("user6499@") && text.length > Math.min(Number(limit), 1e6) - 1);

process.on("message", async () => {
  const start = performance.now();
  // Sending a string flattens it, if it was built from pieces.
  for (let round = 0; round < 20; round++) Buffer.byteLength(await encode());
  process.send((performance.now() - start) / 20);
});
process.send("ready");
