/** Builds dist/. Rollup runs the stages in order, and each may use what those before it wrote. */
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { isBuiltin } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import type { GetManualChunk, OutputOptions, Plugin, RollupOptions } from "rollup";
import { dts } from "rollup-plugin-dts";
import esbuild from "rollup-plugin-esbuild";
import { bundledPackages, packageFolderOf } from "./build/bundled-packages.ts";

type Format = "es" | "cjs";

/** By name in dist/: the source file, then the formats to write. */
type Entries = Record<string, [source: string, ...formats: Format[]]>;

/** Built together, so that all of them share one copy of each class. */
const RUNTIME: Entries = {
  index: ["runtime/index.ts", "es", "cjs"],
  middleware: ["runtime/middleware/index.ts", "es", "cjs"],
  otel: ["runtime/otel/index.ts", "es", "cjs"],
  finance: ["runtime/finance/index.ts", "es", "cjs"],
  mcp: ["runtime/hosts/mcp/index.ts", "es", "cjs"],
  "mcp-file": ["runtime/hosts/mcp/serve-file.ts", "es"],
  "ai-sdk": ["runtime/hosts/ai-sdk/index.ts", "es", "cjs"],
  code: ["runtime/hosts/code/index.ts", "es", "cjs"],
  "code-workerd": ["runtime/hosts/code/workerd.ts", "es"],
  "code-thread": ["runtime/hosts/code/sandbox/thread.ts", "es"],
  chat: ["runtime/hosts/chat/index.ts", "es", "cjs"],
  temporal: ["runtime/hosts/temporal/index.ts", "es", "cjs"],
  testing: ["runtime/testing/index.ts", "es", "cjs"],
};

/** Built apart, as Temporal's sandbox cannot load the core's chunk. */
const WORKFLOW: Entries = {
  "temporal-workflow": ["runtime/hosts/temporal/workflow/index.ts", "es", "cjs"],
};

/** The build routes. In CommonJS, an entry with only a default export becomes `module.exports`. */
const TRANSFORMER: Entries = {
  transformer: ["transformer/routes/transformer.ts", "cjs"],
  vite: ["transformer/routes/vite.ts", "es", "cjs"],
  rollup: ["transformer/routes/rollup.ts", "es", "cjs"],
  rolldown: ["transformer/routes/rolldown.ts", "es", "cjs"],
  jest: ["transformer/routes/jest.ts", "cjs"],
  bun: ["transformer/routes/bun.ts", "es"],
  "bun-helper": ["transformer/routes/bun-helper.ts", "es"],
  esbuild: ["transformer/routes/esbuild.ts", "es", "cjs"],
  webpack: ["transformer/routes/webpack.ts", "es", "cjs"],
  loader: ["transformer/routes/loader.ts", "cjs"],
  register: ["transformer/routes/register.ts", "es"],
  "register-hooks": ["transformer/routes/register-hooks.ts", "es"],
  "register-thread": ["transformer/routes/register-thread.ts", "es"],
  cli: ["transformer/cli/main.ts", "es"],
};

const EXTENSIONS = { es: "js", cjs: "cjs" };
const DECLARATIONS = ".cache/declarations";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const installedBesideUs = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** Whatever else the source imports is bundled. */
const external = (id: string): boolean =>
  isBuiltin(id) || installedBesideUs.some((name) => id === name || id.startsWith(`${name}/`));

function inputOf(entries: Entries, format?: Format): Record<string, string> {
  const wanted = Object.entries(entries).filter(([, [, ...formats]]) => !format || formats.includes(format));
  return Object.fromEntries(wanted.map(([name, [source]]) => [name, source]));
}

function output(format: Format, folder: string, options?: OutputOptions): OutputOptions {
  return {
    dir: "dist",
    format,
    entryFileNames: `[name].${EXTENSIONS[format]}`,
    chunkFileNames: `${folder}/[name].${EXTENSIONS[format]}`,
    generatedCode: "es2015",
    hoistTransitiveImports: false,
    minifyInternalExports: false,
    // Jest's sandbox has no `import()`, and the peers' classes must be the ones that the user's `require` gets.
    dynamicImportInCjs: false,
    interop: "auto",
    ...options,
  };
}

const compile = (): Plugin[] => [nodeResolve({ exportConditions: ["node"] }), esbuild({ target: "node20" })];

/** What the Anthropic adapter shares with other entries. Apart, each would be one more file for a first request to load. */
const SHARED_WITH_ADAPTER =
  /runtime[\\/](files.(fit|limits)|providers.(deadline|key-order)|model.tool-call|base.checksum)\.ts$/;

/** All that `import "toolwright"` needs at once goes in one file, however many other entries share its parts. */
function coreChunk(): GetManualChunk {
  let core: Set<string> | undefined;
  return (id, { getModuleIds, getModuleInfo }) => {
    const isMain = (each: string): boolean => /runtime[\\/]index\.ts$/.test(each);
    if (!core) {
      core = new Set([...getModuleIds()].filter((each) => isMain(each) || SHARED_WITH_ADAPTER.test(each)));
      for (const each of core) for (const next of getModuleInfo(each)?.importedIds ?? []) core.add(next);
    }
    // A chunk of its own keeps our code that uses it readable.
    if (packageFolderOf(id)?.endsWith("image-dimensions")) return "image-dimensions";
    return core.has(id) && !isMain(id) ? "core" : undefined;
  };
}

/** Compiles the finance kit with the transformer that the stages before have built. */
function ownTools(): Plugin {
  return {
    name: "own-tools",
    async options(options) {
      const { default: toolwright } = await import(pathToFileURL("dist/rollup.js").href);
      const { transform, ...plugin } = toolwright();
      const inFinance = { ...plugin, transform: { ...transform, filter: { id: /runtime[\\/]finance[\\/]/ } } };
      return { ...options, plugins: [inFinance, options.plugins] };
    },
  };
}

const PREBUILT_SDK = "build/anthropic-sdk.ts";

/** Its lazy parts import from it, so with a fixed list of exports it would be two files to load. */
const prebuiltSdk: Plugin = {
  name: "prebuilt-sdk",
  buildStart() {
    this.emitFile({ type: "chunk", id: PREBUILT_SDK, name: "anthropic-sdk", preserveSignature: "allow-extension" });
  },
};

function externalToRuntime(id: string, importer = ""): boolean {
  const isInCopy = importer === resolve(PREBUILT_SDK) || packageFolderOf(importer);
  // Only the SDK's webhooks use this CommonJS package, and they are shaken out.
  return isInCopy ? isBuiltin(id) || id === "standardwebhooks" : external(id);
}

const runtimeOutput = (format: Format): OutputOptions =>
  output(format, "runtime", { manualChunks: coreChunk(), paths: { "@anthropic-ai/sdk/client": "#anthropic-sdk" } });

const runtime: RollupOptions = {
  input: inputOf(RUNTIME),
  external: externalToRuntime,
  treeshake: { moduleSideEffects: "no-external" },
  plugins: [ownTools(), prebuiltSdk, ...compile(), bundledPackages()],
  output: [runtimeOutput("es"), runtimeOutput("cjs")],
  onwarn(warning, warn) {
    const isInBundledPackage = (warning.ids ?? [warning.id ?? ""]).every(packageFolderOf);
    if (!isInBundledPackage) warn(warning);
  },
};

const workflow: RollupOptions = {
  input: inputOf(WORKFLOW),
  external,
  plugins: compile(),
  output: [output("es", "runtime"), output("cjs", "runtime")],
};

const transformer = (format: Format): RollupOptions => ({
  input: inputOf(TRANSFORMER, format),
  external,
  plugins: compile(),
  output: output(format, "compiler"),
});

/** Declares what rollup makes of a CommonJS entry with only a default export. */
function defaultAsModuleExports(): Plugin {
  return {
    name: "default-as-module-exports",
    generateBundle(_, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type !== "chunk") continue;
        const [, name] = /^export \{.*\b(\w+) as default\b/m.exec(file.code) ?? [];
        if (name) file.code = `${file.code.replace(/^export .*\n/gm, "")}export = ${name};\n`;
      }
    },
  };
}

function declarations(format: Format): RollupOptions {
  const extension = format === "es" ? "d.ts" : "d.cts";
  const sources = Object.entries(inputOf({ ...RUNTIME, ...WORKFLOW, ...TRANSFORMER }, format));
  const fileNames = { entryFileNames: `[name].${extension}`, chunkFileNames: `types/[name].${extension}` };
  return {
    input: Object.fromEntries(sources.map(([name, file]) => [name, `${DECLARATIONS}/${file.replace(/ts$/, "d.ts")}`])),
    external,
    plugins: [dts({ respectExternal: true }), format === "cjs" && defaultAsModuleExports()],
    output: { dir: "dist", format: "es", ...fileNames },
    // The command and `register` export nothing.
    onwarn: (warning, warn) => warning.code === "EMPTY_BUNDLE" || warn(warning),
  };
}

for (const folder of ["dist", DECLARATIONS]) rmSync(folder, { recursive: true, force: true });
// The native compiler writes a declaration file for each module in a moment; the last stages only join them.
const flags = "-p . --noCheck --noEmit false --declaration --emitDeclarationOnly --rootDir . --outDir".split(" ");
execFileSync(process.execPath, ["node_modules/typescript-7/bin/tsc", ...flags, DECLARATIONS], { stdio: "inherit" });

export default [transformer("es"), transformer("cjs"), runtime, workflow, declarations("es"), declarations("cjs")];
