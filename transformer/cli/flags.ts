/** What a command can be given. */

export const FLAGS = {
  project: {
    type: "string",
    short: "p",
    operand: "<path>",
    help: "A tsconfig file or its folder (default: the nearest)",
  },
  watch: { type: "boolean", short: "w", operand: "", help: "Run again after each change" },
  "dry-run": { type: "boolean", operand: "", help: "Show what would change, and write nothing" },
  json: { type: "boolean", operand: "", help: "Print JSON, for scripts" },
  port: { type: "string", operand: "<port>", help: "Serve over HTTP on this port (default: over stdio)" },
  host: { type: "string", operand: "<address>", help: "Listen here; beyond loopback it needs TOOLWRIGHT_MCP_TOKEN" },
  help: { type: "boolean", short: "h", operand: "", help: "Show this help" },
} as const;

export type FlagName = keyof typeof FLAGS;

export type Flags = { [Name in FlagName]?: (typeof FLAGS)[Name]["type"] extends "string" ? string : boolean };

/** The command line is wrong. */
export class UsageError extends Error {}
