/** `toolwright/jest`: compiles a file's tools, then hands it to the transformer that makes its JavaScript. */
import { dirname } from "node:path";
import { applyEdits } from "../emit/text.ts";
import { cacheFor } from "../project/cache.ts";
import { fullPath, realPathOf } from "../project/files.ts";
import { requireIn } from "../project/find-compiler.ts";
import { hashOf } from "../project/inputs.ts";
import { BuildError, isError } from "../project/report.ts";
import { type EditedText, inlineMap, mapToSource, splitInlineMap } from "../project/source-maps.ts";
import { Workspace } from "../project/workspace.ts";
import { type CompiledFile, compileFile, throwOrWarn } from "./compile-file.ts";
import { checkPluginOptions, type PluginOptions } from "./plugin-options.ts";
import { projectFor, transpile } from "./transpile.ts";

/** The options of the entry under `transform` in Jest's config. */
interface JestOptions extends PluginOptions {
  /**
   * The transformer that takes over once the tools are compiled, as you would name it to Jest: `"ts-jest"`, or
   * `["@swc/jest", options]`. By default your own TypeScript strips the types.
   */
  use?: string | [name: string, options: object];
}

/** The parts of Jest's transformer API that are used here. */
interface Context {
  config: { rootDir: string; runner: string };
  configString: string;
  instrument: boolean;
  supportsStaticESM: boolean;
  transformerConfig?: unknown;
}

interface Output {
  code: string;
  map?: string | object | null;
}

interface Transformer {
  getCacheKey?(code: string, path: string, context: Context): string;
  process(code: string, path: string, context: Context): Output;
}

/** Jest measures coverage itself afterwards, by a source map that leads to the user's own text. */
function loadTransformer({ rootDir, runner }: Context["config"], name: string, options: object): Transformer {
  const load = requireIn(rootDir);
  // babel-jest comes with Jest, and a package manager may show it to Jest alone.
  const loaded = load(load.resolve(name.replace("<rootDir>", rootDir), { paths: [rootDir, dirname(runner)] }));
  const exported = loaded.createTransformer ? loaded : (loaded.default ?? loaded);
  const transformer: Transformer = exported.createTransformer?.(options) ?? exported;
  const own = (context: Context): Context => ({ ...context, instrument: false, transformerConfig: options });
  return {
    getCacheKey: (code, path, context) => transformer.getCacheKey?.(code, path, own(context)) ?? code,
    process: (code, path, context) => transformer.process(code, path, own(context)),
  };
}

const CALLS_TO_HOIST = /\bjest\s*\.\s*(mock|unmock|deepUnmock|enableAutomock|disableAutomock)\b/;

/** The project's own TypeScript. Babel, which comes with Jest, moves calls such as `jest.mock` above the imports. */
function typeStripper(workspace: Workspace): Transformer {
  const projectOf = (path: string) => projectFor(workspace, realPathOf(fullPath(path)));
  return {
    getCacheKey(code, path) {
      const project = projectOf(path);
      const { identity } = project?.cache ?? cacheFor(dirname(path));
      return JSON.stringify([code, identity, project?.settings.options]);
    },
    process(text, path, context) {
      const isHoisted = !context.supportsStaticESM && CALLS_TO_HOIST.test(text);
      // Babel knows the `jest` of "@jest/globals" only from an import statement, and the global one is the same.
      const source = isHoisted ? withoutJestImport(text) : text;
      const format = context.supportsStaticESM ? "module" : "commonjs";
      const { code, map } = transpile(projectOf(path), fullPath(path), { text: source, edits: [] }, format);
      if (!isHoisted) return { code, map };
      const babel = loadTransformer(context.config, "babel-jest", {
        babelrc: false,
        configFile: false,
      });
      return babel.process(`${code}\n${inlineMap(JSON.stringify(map))}`, path, context);
    },
  };
}

const withoutJestImport = (text: string): string =>
  text.replace(/(?<=\bimport\s*\{[^}]*)\bjest\b(\s*,)?(?=[^}]*\}\s*from\s*["']@jest\/globals["'])/, (name) =>
    name.replace(/\S/g, " "),
  );

function mappedToSource({ code, map }: Output, edited: EditedText): Output {
  const inline = splitInlineMap(code);
  const theirs = map ?? inline?.map;
  if (!theirs) return { code };
  const ours = mapToSource(typeof theirs === "string" ? theirs : JSON.stringify(theirs), edited);
  return { code: `${inline?.code ?? code}\n${inlineMap(ours)}`, map: JSON.parse(ours) };
}

function createTransformer(options: JestOptions = {}): Required<Transformer> {
  const { tsconfig, use } = checkPluginOptions(options, ["use"]);
  const workspace = new Workspace(tsconfig);
  let next: Transformer | undefined;
  const nextFor = ({ config }: Context): Transformer => {
    const [name, nextOptions = {}] = typeof use === "string" ? [use] : (use ?? []);
    next ??= name ? loadTransformer(config, name, nextOptions) : typeStripper(workspace);
    return next;
  };
  const compile = (code: string, path: string): Pick<CompiledFile, "reports"> & { edited?: EditedText } => {
    const { text = code, edits = [], reports = [] } = compileFile(workspace, path, code) ?? {};
    if (reports.some(isError)) throw new BuildError(reports);
    return { reports, edited: edits.length > 0 ? applyEdits(text, path, edits) : undefined };
  };

  return {
    // The key holds the specs, so Jest's cache cannot outlive a change in a file that they were read from.
    getCacheKey(code, path, context) {
      const key = nextFor(context).getCacheKey?.(compile(code, path).edited?.toString() ?? code, path, context);
      return hashOf(JSON.stringify([key, path, context.configString, context.instrument, context.supportsStaticESM]));
    },
    process(code, path, context) {
      const { edited, reports } = compile(code, path);
      throwOrWarn(reports);
      const output = nextFor(context).process(edited?.toString() ?? code, path, context);
      return edited ? mappedToSource(output, edited) : output;
    },
  };
}

/** The transformer to name under `transform` in Jest's config. It is not for calling from your own code. */
const transformer: object = { createTransformer };

export default transformer;
