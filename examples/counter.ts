// The tools are bound to one instance, so its state lasts from call to call and from run to run.
import { Agent, type Int } from "toolwright";

class Counter {
  #count = 0;

  /** A getter is never a tool. */
  get count(): number {
    return this.#count;
  }

  /**
   * Add to the counter, and get its new value.
   * @param by How much to add.
   */
  increment(by: Int = 1): number {
    this.#count += by;
    return this.#count;
  }

  /** Get the counter's value. */
  read(): number {
    return this.#count;
  }
}

const counter = new Counter();
const agent = new Agent("anthropic/claude-sonnet-5-6", { tools: [counter] });

await agent.printDo("Add 5 to the counter.");
await agent.printDo("Add one more.");
console.log(`The counter stands at ${counter.count}.`);
