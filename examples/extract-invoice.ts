// Usage: node dist/extract-invoice.js invoice.pdf
import { readFile } from "node:fs/promises";
import { Agent, type Int, schemaOf, Task } from "toolwright";

interface Invoice {
  /** The invoice's number, as printed. */
  number: string;
  /** When payment is due. */
  due: Date;
  /** ISO 4217 code. @pattern ^[A-Z]{3}$ */
  currency: string;
  /** What is billed. @minItems 1 */
  lines: {
    /** The article or service. */
    text: string;
    /** The line's total, in hundredths of the currency. */
    cents: Int;
  }[];
}

const pdf = new Blob([await readFile(process.argv[2] ?? "invoice.pdf")], { type: "application/pdf" });
const task = new Task({ description: "Read this invoice.", attachments: [pdf], output: schemaOf<Invoice>() });

// Checked against the type, and `due` is a real Date.
const invoice = await new Agent("anthropic/claude-sonnet-5-6").do(task);

const total = invoice.lines.reduce((sum, line) => sum + line.cents, 0) / 100;
console.log(`Invoice ${invoice.number}: ${total.toFixed(2)} ${invoice.currency}, due ${invoice.due.toUTCString()}`);
