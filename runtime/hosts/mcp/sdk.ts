/** Loads the parts of the official SDK, each when it is first needed. */
import { createRequire } from "node:module";
import { ToolwrightError } from "../../errors/classes.ts";

/**
 * Node loads the SDK's CommonJS build about a fifth faster, and that is most of a server's start. `imported` is for a
 * bundle, which has no package to require; its `catch` tells a bundler that the package may be absent.
 */
function peer<Module>(specifier: string, imported: (missing: (cause: unknown) => never) => Promise<Module>) {
  const name = specifier.split("/", 2).join("/");
  const missing = (cause: unknown): never => {
    if (!/not.?found|cannot find|could not resolve/i.test(`${Object(cause).code} ${cause}`)) throw cause;
    const message = `toolwright/mcp needs the package ${name}. Install it: npm install ${name}`;
    throw new ToolwrightError("missing-package", message, { cause });
  };
  return async (): Promise<Module> => {
    try {
      return createRequire(import.meta.url)(specifier);
    } catch {
      return imported(missing);
    }
  };
}

export const loadServer = peer("@modelcontextprotocol/server", (missing) =>
  import("@modelcontextprotocol/server").catch(missing),
);
export const loadServerStdio = peer("@modelcontextprotocol/server/stdio", (missing) =>
  import("@modelcontextprotocol/server/stdio").catch(missing),
);
export const loadNodeHttp = peer("@modelcontextprotocol/node", (missing) =>
  import("@modelcontextprotocol/node").catch(missing),
);
export const loadClient = peer("@modelcontextprotocol/client", (missing) =>
  import("@modelcontextprotocol/client").catch(missing),
);
export const loadClientStdio = peer("@modelcontextprotocol/client/stdio", (missing) =>
  import("@modelcontextprotocol/client/stdio").catch(missing),
);

export type ServerSdk = Awaited<ReturnType<typeof loadServer>>;
export type ClientSdk = Awaited<ReturnType<typeof loadClient>>;
