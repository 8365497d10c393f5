/** Teaches `require` to load TypeScript and to compile tools, as Node's module hooks reach it only in part. */
import Module from "node:module";
import { fullPath } from "../project/files.ts";
import { formatOf, isScript, isSource, loadScript, loadSource, resolveSource } from "./run-source.ts";

/** The parts of the CommonJS loader that have no public name. */
interface Loader {
  _extensions: Record<string, (module: Compilable, path: string) => void>;
  _resolveFilename(specifier: string, parent?: { filename?: string | null } | null, ...rest: unknown[]): string;
}

interface Compilable {
  _compile(code: string, path: string, format: string): void;
}

export function hookRequire(): void {
  const loader = Module as unknown as Loader;
  const { _resolveFilename, _extensions } = loader;
  loader._resolveFilename = (specifier, parent, ...rest) => {
    const source = parent?.filename && resolveSource(specifier, fullPath(parent.filename));
    return _resolveFilename.call(loader, source || specifier, parent, ...rest);
  };
  // A file with an extension that Node does not know is loaded as ".js".
  const loadOther = _extensions[".js"];
  _extensions[".js"] = (module, path) => {
    const fileName = fullPath(path);
    const code = isScript(fileName) ? loadScript(fileName) : undefined;
    if (code !== undefined || isSource(fileName))
      module._compile(code ?? loadSource(fileName), path, formatOf(fileName));
    else loadOther?.(module, path);
  };
}
