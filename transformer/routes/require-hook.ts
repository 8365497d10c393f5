/** Teaches `require` to load TypeScript, as Node's module hooks reach it only in part. */
import Module from "node:module";
import { fullPath } from "../project/files.ts";
import { formatOf, isSource, resolveSource, toJavaScript } from "./run-source.ts";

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
    if (isSource(fileName)) module._compile(toJavaScript(fileName), path, formatOf(fileName));
    else loadOther?.(module, path);
  };
}
