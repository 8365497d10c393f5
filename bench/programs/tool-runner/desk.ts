/** The zod schemas of ../ai-sdk/desk.ts, which is copied beside this file. */
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { tools as definitions } from "./zod-desk.js";

export const tools = Object.entries(definitions).map(([name, { description, inputSchema }]) =>
  betaZodTool({ name, description, inputSchema, run: () => "Done." }),
);
