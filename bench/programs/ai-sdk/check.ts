import type { ZodType } from "zod";
import { tools } from "./tools.js";

const schema = tools.placeOrder0.inputSchema as ZodType;

export const check = (args: unknown): unknown => schema.safeParse(args).data;
