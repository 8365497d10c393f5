/** Loads the parts of the official SDK, each when it is first needed. */
import { createRequire } from "node:module";
import { missingSdk, unusableSdk } from "../../errors/mcp.ts";

/**
 * Node loads the SDK's CommonJS build about a fifth faster, and that is most of a server's start. `imported` is for a
 * bundle, which has no package to require; its `catch` tells a bundler that the package may be absent. A version is
 * judged by whether it has the `needed` exports, as a bundle has no version to read.
 */
function peer<Module>(
  specifier: string,
  imported: (missing: (cause: unknown) => never) => Promise<Module>,
  needed: readonly string[],
): () => Promise<Module> {
  const name = specifier.split("/", 2).join("/");
  const missing = (cause: unknown): never => {
    if (Object(cause).code === "ERR_PACKAGE_PATH_NOT_EXPORTED") throw unusableSdk(name, specifier);
    if (!/not.?found|cannot find|could not resolve/i.test(`${Object(cause).code} ${cause}`)) throw cause;
    throw missingSdk(name, cause);
  };
  async function load(): Promise<Module> {
    try {
      return createRequire(import.meta.url)(specifier);
    } catch {
      return imported(missing);
    }
  }
  return async () => {
    const module = await load();
    const lacking = needed.find((key) => !(key in Object(module)));
    if (lacking) throw unusableSdk(name, lacking);
    return module;
  };
}

export const loadServer = peer(
  "@modelcontextprotocol/server",
  (missing) => import("@modelcontextprotocol/server").catch(missing),
  ["Server", "createMcpHandler", "inputRequired", "fromJsonSchema", "readRequestBody"],
);
export const loadServerStdio = peer(
  "@modelcontextprotocol/server/stdio",
  (missing) => import("@modelcontextprotocol/server/stdio").catch(missing),
  ["serveStdio", "StdioServerTransport"],
);
export const loadNodeHttp = peer(
  "@modelcontextprotocol/node",
  (missing) => import("@modelcontextprotocol/node").catch(missing),
  ["toNodeHandler"],
);
export const loadClient = peer(
  "@modelcontextprotocol/client",
  (missing) => import("@modelcontextprotocol/client").catch(missing),
  ["Client", "StreamableHTTPClientTransport", "SdkHttpError", "UnsupportedProtocolVersionError"],
);
export const loadClientStdio = peer(
  "@modelcontextprotocol/client/stdio",
  (missing) => import("@modelcontextprotocol/client/stdio").catch(missing),
  ["StdioClientTransport"],
);

export type ServerSdk = Awaited<ReturnType<typeof loadServer>>;
export type ClientSdk = Awaited<ReturnType<typeof loadClient>>;
