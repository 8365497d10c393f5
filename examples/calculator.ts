// A plain class needs no mark: each public method of an instance in `tools` is a tool.
import { Agent, ToolError } from "toolwright";

class Calculator {
  /**
   * Add numbers.
   * @param terms The numbers to add.
   */
  add(...terms: number[]): number {
    return terms.reduce((sum, term) => sum + term, 0);
  }

  /**
   * Multiply numbers.
   * @param factors The numbers to multiply.
   */
  multiply(...factors: number[]): number {
    return factors.reduce((product, factor) => product * factor, 1);
  }

  /**
   * Divide one number by another.
   * @param dividend The number to divide.
   * @param divisor The number to divide it by.
   */
  divide(dividend: number, divisor: number): number {
    if (divisor === 0) throw new ToolError("The divisor must not be 0.");
    return dividend / divisor;
  }
}

const agent = new Agent("anthropic/claude-sonnet-5-6", { tools: [new Calculator()] });
await agent.printDo("What is (5 + 3) * 12 / 4?");
