import { join } from "node:path";
import { root } from "../support/packed.ts";

/** Where the packed package is installed. It finds Temporal's SDK in the folder above. */
export const project = join(root, "test/temporal/.cache");

export const bundlePath = join(project, "workflows.bundle.js");
