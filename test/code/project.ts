/** The shop as a user's project, built by the packed package. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { CLI, own, Sandbox } from "../routes/sandbox.ts";

export function shopProject(files: Record<string, string> = {}, peers = ["quickjs-wasi", "sucrase"]) {
  const project = new Sandbox("7");
  for (const name of [...peers, "@types/node"]) project.link(name, own(name));
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", types: ["node"], skipLibCheck: true };
  project.write("package.json", { type: "module" });
  project.write("tsconfig.json", { compilerOptions: { ...compilerOptions, rootDir: "src", outDir: "dist" } });
  project.write("src/shop.ts", readFileSync(new URL("shop.ts", import.meta.url), "utf8"));
  for (const [name, text] of Object.entries(files)) project.write(name, text);
  execFileSync(process.execPath, [CLI, "build"], { cwd: project.folder, stdio: "inherit" });
  return project;
}

export const compiledShop = () => import(pathToFileURL(shopProject().path("dist/shop.js")).href);
