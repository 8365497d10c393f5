/** A copy of examples/ that uses the packed package, as a user's project would. */
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll } from "vitest";
import { install, pack, root } from "../support/packed.ts";

/** The copy lies inside the checkout, where it finds the compiler. It is built before the calling file's tests. */
export function builtExamples() {
  mkdirSync(join(root, ".cache"), { recursive: true });
  const parent = mkdtempSync(join(root, ".cache/examples-"));
  const folder = join(parent, "examples");

  /** Only the variables in `env` reach the program, so a developer's own key never does. */
  async function run(program: string, args: string[], env: object = {}): Promise<string> {
    const settings = { cwd: folder, env: { PATH: process.env.PATH, HOME: parent, ...env } };
    const { stdout } = await promisify(execFile)(program, args, settings).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
    return stdout;
  }

  beforeAll(async () => {
    const isSource = (path: string) => !["dist", "node_modules"].includes(basename(path));
    cpSync(join(root, "examples"), folder, { recursive: true, filter: isSource });
    symlinkSync(join(root, "test"), join(parent, "test"), "junction");
    install(pack(parent), folder);
    await run("npm", ["run", "prestart", "--no-update-notifier"]);
  });
  afterAll(() => rmSync(parent, { recursive: true }));
  return { folder, run };
}
