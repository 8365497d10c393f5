/** The Anthropic SDK's client is bundled into dist/, as loading it file by file would double the time to start. */
import { readdirSync, readFileSync } from "node:fs";
import { transform } from "esbuild";
import type { Plugin } from "rollup";

export const packageFolderOf = (id: string): string | undefined =>
  /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0];

/** Modules of the SDK that one streamed request with a key does not need, and what stands in for each. */
const STAND_INS: Record<string, string> = {
  // Login profiles read files, which edge workers lack. They work through the `client` option.
  "lib/credentials/credential-chain.mjs":
    "export const defaultCredentials = async () => null; export const resolveCredentialsFromConfig = undefined;",
  // An error keeps the class of its status, and its code in the body.
  "core/error-classes.mjs": "export const ERROR_CODE_CLASSES = new Map();",
  // The only query is that of a base URL, which is flat.
  "internal/utils/query.mjs": "export const stringifyQuery = (query) => String(new URLSearchParams(query));",
};

/** Fails the build when a new SDK has moved one of the modules. */
export function slimSdk(): Plugin {
  const unused = new Set(Object.keys(STAND_INS));
  return {
    name: "slim-sdk",
    load(id) {
      const [, path = ""] = id.replaceAll("\\", "/").split("/@anthropic-ai/sdk/");
      unused.delete(path);
      return STAND_INS[path];
    },
    buildEnd(error) {
      if (!error && unused.size > 0) this.error(`The SDK no longer has ${[...unused].join(", ")}.`);
    },
  };
}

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
