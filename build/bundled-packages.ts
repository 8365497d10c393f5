/** Other people's code that dist/ holds a copy of, with every module as it was published. */
import { readdirSync, readFileSync } from "node:fs";
import { transform } from "esbuild";
import type { Plugin } from "rollup";

export const packageFolderOf = (id: string): string | undefined =>
  /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0];

/** Minifies the chunks that hold other people's code, and ships their licences. Our own chunks stay readable. */
export function bundledPackages(): Plugin {
  return {
    name: "bundled-packages",
    async renderChunk(code, { moduleIds }) {
      if (!moduleIds.some(packageFolderOf)) return null;
      const notice = "/*! Holds other packages, bundled and minified: see ../THIRD-PARTY-NOTICES.txt */";
      return (await transform(code, { minify: true, target: "node20", banner: notice })).code;
    },
    generateBundle(_, bundle) {
      const ids = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      const notices = [...new Set(ids.flatMap((id) => packageFolderOf(id) ?? []))].sort().map((folder) => {
        const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
        const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
        const licences = files.filter((file) => /(^|[\\/])(LICENSE|NOTICE)[^\\/]*$/.test(file)).sort();
        return [`# ${name} ${version}`, ...licences.map((file) => readFileSync(`${folder}/${file}`, "utf8"))].join(
          "\n\n",
        );
      });
      this.emitFile({ type: "asset", fileName: "THIRD-PARTY-NOTICES.txt", source: notices.join("\n\n") });
    },
  };
}
