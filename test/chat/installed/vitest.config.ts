/**
 * Runs the tests of test/chat again on AI SDK 7, on Redis and on Postgres, and those of this folder, all with the packed
 * package. It needs Node 22, Chromium, REDIS_URL and POSTGRES_URL.
 */
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { defineConfig, type Plugin } from "vitest/config";
import { namedPrograms } from "../../support/manual.ts";
import { install, pack, root } from "../../support/packed.ts";

const here = join(root, "test/chat/installed");

/** A project that has each program of the manual's page, under the name in its first line. */
const project = join(here, ".cache");
rmSync(project, { recursive: true, force: true });
mkdirSync(project);
const tarball = pack(project);
install(tarball, project);
writeFileSync(join(project, "package.json"), '{ "type": "module" }');
cpSync(join(here, "app.js"), join(project, "app.js"));
for (const [path, code] of namedPrograms("chat.md")) {
  // The server is valid JavaScript too, and runs here on our own app.js.
  const name = path === "src/server.ts" ? "server.js" : path;
  mkdirSync(dirname(join(project, name)), { recursive: true });
  writeFileSync(join(project, name), code);
}

const packedAndLatest: Plugin = {
  name: "packed-and-latest",
  enforce: "pre",
  resolveId(id) {
    const entry = /\/runtime\/(?:(?:hosts\/)?([\w-]+)\/)?index\.ts$/.exec(id);
    if (entry) return join(project, `node_modules/toolwright/dist/${entry[1] ?? "index"}.js`);
    if (id === "./backend.ts") return join(here, "backend.ts");
    return id === "ai" ? this.resolve(id, join(here, "package.json")) : undefined;
  },
};

const limits = { testTimeout: 180_000, hookTimeout: 300_000 };

const onStore = (name: string) => ({
  root,
  plugins: [packedAndLatest],
  test: { name, include: ["test/chat/{talking,faults}.test.ts"], env: { CHAT_STORE: name }, ...limits },
});

const env = {
  PROJECT: project,
  TARBALL: tarball,
  XDG_STATE_HOME: join(project, "state"),
  NEXT_TELEMETRY_DISABLED: "1",
};

export default defineConfig({
  root,
  test: {
    maxWorkers: 1,
    projects: [
      onStore("redis"),
      onStore("postgres"),
      { root, test: { name: "servers", include: ["test/chat/installed/*.test.ts"], env, ...limits } },
    ],
  },
});
