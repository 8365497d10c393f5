/** Times each job of a compiled features program at its two sizes, and writes the milliseconds to a file. */
import { writeFileSync } from "node:fs";

const [program, rounds, output] = process.argv.slice(2);
const { JOBS } = await import(program);

const samples = {};
for (const [name, [small, setUp]] of Object.entries(JOBS)) {
  const works = { small: setUp(small), large: setUp(small * 10) };
  samples[name] = { small: [], large: [] };
  for (let round = -3; round < Number(rounds); round++) {
    for (const [size, work] of Object.entries(works)) {
      const start = performance.now();
      await work();
      if (round >= 0) samples[name][size].push(performance.now() - start);
    }
  }
}
writeFileSync(output, JSON.stringify(samples));
