/** Teaches `require` to load TypeScript and to compile tools, as Node's module hooks reach it only in part. */
import Module from "node:module";
import { fullPath } from "../project/files.ts";
import type * as Hooks from "./register-hooks.ts";
import { isScript, isSource } from "./source-kinds.ts";

/** The parts of the CommonJS loader that have no public name. */
interface Loader {
  _extensions: Record<string, (module: Compilable, path: string) => void>;
  _resolveFilename(specifier: string, parent?: { filename?: string | null } | null, ...rest: unknown[]): string;
}

interface Compilable {
  _compile(code: string, path: string, format: string): void;
}

/** `hooks` is called only for the user's own files. */
export function hookRequire(hooks: () => typeof Hooks | undefined): void {
  const loader = Module as unknown as Loader;
  const { _resolveFilename, _extensions } = loader;
  loader._resolveFilename = (specifier, parent, ...rest) => {
    const importer = parent?.filename ? fullPath(parent.filename) : "";
    const source = isSource(importer) ? hooks()?.resolveSource(specifier, importer) : undefined;
    return _resolveFilename.call(loader, source ?? specifier, parent, ...rest);
  };
  // A file with an extension that Node does not know is loaded as ".js".
  const loadOther = _extensions[".js"];
  _extensions[".js"] = (module, path) => {
    const fileName = fullPath(path);
    const compiled = isSource(fileName) || isScript(fileName) ? hooks()?.compileRequired(fileName) : undefined;
    if (compiled) module._compile(compiled.code, path, compiled.format);
    else loadOther?.(module, path);
  };
}
