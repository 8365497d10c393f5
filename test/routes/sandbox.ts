/** A user's project in a folder of its own, with the packed package and one version of TypeScript installed. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";
import { install, pack, root } from "../support/packed.ts";

export type Version = "5.9" | "6" | "7";

export const own = (name: string) => join(root, "node_modules", name);
export const extra = (name: string) => join(root, "test/matrix/node_modules", name);
export const starter = (name: string) => join(root, "test/matrix/starters/node_modules", name);

const COMPILERS = {
  "5.9": { typescript: extra("typescript"), "ts-patch": extra("ts-patch") },
  "6": { typescript: own("typescript"), "ts-patch": own("ts-patch") },
  "7": { typescript: own("typescript-7") },
};

export const CLI = "node_modules/toolwright/dist/cli.js";
export const TSPC = "node_modules/ts-patch/bin/tspc.js";

// The space keeps every route honest about paths.
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "toolwright routes-")));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

let packed: string | undefined;
export function tarball() {
  packed ??= pack(scratch);
  return packed;
}

const ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(VITEST|NODE_|ANTHROPIC_|FORCE_COLOR|TEST$|CI$)/.test(name)),
  ),
  NO_COLOR: "1",
  DO_NOT_TRACK: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  NEXT_IGNORE_INCORRECT_LOCKFILE: "1",
  NG_CLI_ANALYTICS: "false",
  npm_config_fund: "false",
  NO_UPDATE_NOTIFIER: "1",
  npm_config_manage_package_manager_versions: "false",
  BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0",
  DENO_NO_UPDATE_CHECK: "1",
  DENO_DIR: join(scratch, "deno"),
  npm_config_update_notifier: "false",
  TSP_CACHE_DIR: join(root, ".cache/ts-patch"),
};

export class Sandbox {
  readonly folder = mkdtempSync(join(scratch, "project-"));

  /** The Node that runs the project's programs and scripts. */
  node = process.execPath;

  /** With no `version`, nothing is installed. */
  constructor(version?: Version, ...fixtures: string[]) {
    for (const name of fixtures) cpSync(join(root, "fixtures/projects", name), this.folder, { recursive: true });
    if (!version) return;
    install(tarball(), this.folder);
    for (const [name, target] of Object.entries(COMPILERS[version])) this.link(name, target);
  }

  path = (name: string) => join(this.folder, name);
  has = (name: string) => existsSync(this.path(name));
  read = (name: string) => readFileSync(this.path(name), "utf8");
  remove = (name: string) => rmSync(this.path(name), { recursive: true, force: true });

  link(name: string, target: string) {
    mkdirSync(dirname(this.path(`node_modules/${name}`)), { recursive: true });
    symlinkSync(target, this.path(`node_modules/${name}`), "junction");
  }

  write(name: string, content: string | object) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }

  replace(name: string, from: string, to: string) {
    expect(this.read(name)).toContain(from);
    this.write(name, this.read(name).replace(from, to));
  }

  configure(compilerOptions: object) {
    const config = JSON.parse(this.read("tsconfig.json"));
    this.write("tsconfig.json", { ...config, compilerOptions: { ...config.compilerOptions, ...compilerOptions } });
  }

  /** Starts a program, which is ended with the test. `output` is both streams so far. */
  start(args: string[], program = this.node) {
    const PATH = [dirname(this.node), process.env.PATH].join(delimiter);
    // In a group of its own, as a script's shell or a watcher would leave its children running.
    const child = spawn(program, args, { cwd: this.folder, env: { ...ENV, PATH }, detached: true });
    const running = { child, stdout: "", output: "", closed: once(child, "close") };
    child.stdout.setEncoding("utf8").on("data", (text) => {
      running.stdout += text;
      running.output += text;
    });
    child.stderr.setEncoding("utf8").on("data", (text) => {
      running.output += text;
    });
    let isClosed = false;
    child.on("close", () => {
      isClosed = true;
    });
    const stop = async () => {
      if (!isClosed) process.kill(-(child.pid as number), "SIGKILL");
      await running.closed;
    };
    onTestFinished(stop);
    return Object.assign(running, { stop });
  }

  async run(args: string[], program?: string) {
    const running = this.start(args, program);
    const [status] = await running.closed;
    return { status, stdout: running.stdout, output: running.output };
  }

  /** The standard output of a program that must succeed. */
  async succeed(args: string[], program?: string) {
    const { status, stdout, output } = await this.run(args, program);
    expect(status, output).toBe(0);
    return stdout.trim();
  }

  /** All the output of a program that must fail. */
  async fail(args: string[], program?: string) {
    const { status, output } = await this.run(args, program);
    expect(status, output).toBeGreaterThan(0);
    return output;
  }
}

/** Waits for a watcher to catch up. */
export const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 60_000, interval: 100 });
