import { toolsOf } from "toolwright";
import { tools } from "./tools.js";

const { validate } = toolsOf(tools)[0].input["~standard"];

export const check = (args: unknown): unknown => (validate(args) as { value?: unknown }).value;
