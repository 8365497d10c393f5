// Each tool is documented in another style. The build reads all four.
import { Agent, Task } from "toolwright";

/**
 * Count the words in a text.
 *
 * @param text The text to count.
 * @tool
 */
const countWords = (text: string): number => text.match(/\S+/g)?.length ?? 0;

/**
 * Convert a temperature.
 *
 * Args:
 *   degrees: The temperature to convert.
 *   to: The scale to convert it to, from the other one.
 * @tool
 */
const convertTemperature = (degrees: number, to: "C" | "F"): number =>
  to === "F" ? (degrees * 9) / 5 + 32 : ((degrees - 32) * 5) / 9;

/**
 * Count the days between two moments.
 *
 * Parameters
 * ----------
 * from
 *     The earlier moment.
 * until
 *     The later moment.
 * @tool
 */
const daysBetween = (from: Date, until: Date): number => (until.getTime() - from.getTime()) / 86_400_000;

/**
 * Sort numbers.
 *
 * :param numbers: The numbers to sort.
 * :param descending: Whether the largest comes first.
 * @tool
 */
const sortNumbers = (numbers: number[], descending = false): number[] =>
  numbers.toSorted((a, b) => (descending ? b - a : a - b));

const task = new Task({
  description:
    'How many words has "tea for two"? What is 100 C in F? How many days has February 2028? Sort 10, 9 and 33.',
  tools: [countWords, convertTemperature, daysBetween, sortNumbers],
});

await new Agent("anthropic/claude-sonnet-5-6").printDo(task);
