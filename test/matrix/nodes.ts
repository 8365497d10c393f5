import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/packed.ts";

const folder = join(root, ".cache/nodes");

/** The versions that `.ci/install-nodes` has installed, after the one that runs the tests. */
export const NODES = [
  { name: process.versions.node, path: process.execPath },
  ...(existsSync(folder) ? readdirSync(folder) : []).map((name) => ({ name, path: join(folder, name, "bin/node") })),
];
