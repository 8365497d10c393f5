/** The package as users get it. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Packs the current build into `folder`. It works on a copy with no scripts: `prepare` would rebuild under other tests. */
export function pack(folder: string): string {
  const copy = join(folder, "packing");
  for (const entry of [...manifest.files, "LICENSE", "README.md"]) {
    if (existsSync(join(root, entry))) cpSync(join(root, entry), join(copy, entry), { recursive: true });
  }
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const name = execFileSync("npm", ["pack", "--silent", "--pack-destination", folder], { cwd: copy, encoding: "utf8" });
  return join(folder, name.trim());
}

/** Installs a tarball in `project` with no network: its dependencies, and any `peers`, are linked from this checkout. */
export function install(tarball: string, project: string, peers: string[] = []): void {
  const target = join(project, "node_modules", manifest.name);
  mkdirSync(target, { recursive: true });
  execFileSync("tar", ["-xzf", tarball, "-C", target, "--strip-components=1"]);
  for (const name of [...Object.keys(manifest.dependencies), ...peers]) {
    const link = join(project, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, "node_modules", name), link, "junction");
  }
}
