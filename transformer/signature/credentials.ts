/** Which of a package's parameters hold its credentials, or the ways to send a request elsewhere. */
import type { Compiler, Type } from "../compiler/port.ts";
import { fold, isBaseUrl, isCredential, isNamedAsTransport, isRedirect, reasonToHide } from "../schema/credentials.ts";
import { type Draft, isAnything } from "../schema/draft.ts";
import { isObjectType, presentMembers } from "../source/nodes.ts";
import { type Parameter, propertyNames } from "./parameters.ts";

/** These are harmless alone, and tell a transport's options from a request's own. */
const TRANSPORT = /^(agent|fetch|method|port|protocol|(abort)?signal|idempotencykey)$|timeout|retries/;

/**
 * Whether a required property must come from `fixed`. A `url` is usually data, but beside a `baseUrl` it shares its
 * object with the transport's options, and Octokit then sends the request there.
 */
export const mustBeFixed = (name: string, siblings: readonly string[]): boolean =>
  isCredential(name) || (isRedirect(name) && siblings.some(isBaseUrl));

/**
 * Whether a parameter is the address in a client's raw request, as in `get(url, { headers })` or `apiCall(method, args)`.
 * Clients take a whole URL there, and send their credentials to it. So does a server that is given a host and a port.
 */
function isRawAddress(compiler: Compiler, parameter: Parameter, all: readonly Parameter[]): boolean {
  const { name = "", type, declaration } = parameter;
  const elements = parameter.rest && compiler.typeKind(type) === "tuple" ? compiler.elementsOf(type) : [];
  const labels = elements.map(({ label }) => label?.name?.text);
  if (labels.includes("host") && labels.includes("port")) return true;
  if (!/^(url|uri|path|route|endpoint|method|host)$/.test(name)) return false;
  const isOfClient =
    compiler.kind(declaration?.parent) !== "FunctionDeclaration" &&
    compiler.kind(declaration?.parent.parent) !== "VariableDeclaration";
  const takesAnyText = presentMembers(compiler, type).some((member) =>
    /^(string|generic)$/.test(compiler.typeKind(member)),
  );
  if (!isOfClient || !takesAnyText) return false;
  const others = all.filter((other) => other !== parameter);
  if (name === "host") return others.some((other) => other.name === "port");
  // Beside a path, `method` is only the verb.
  if (name === "method") return others.length > 0 && others.every((other) => other.optional);
  if (/request/i.test(declaration?.parent.name?.text ?? "")) return true;
  return others.some((other) => propertyNames(compiler, other).some((each) => /headers$/i.test(each)));
}

/** Whether a required parameter must come from `fixed`. A bare `token` is more often what the function works on. */
export function mustBeSupplied(compiler: Compiler, parameter: Parameter, all: readonly Parameter[]): boolean {
  const { name = "", isForeign, optional } = parameter;
  if (!isForeign || optional) return false;
  return (name !== "token" && isCredential(name)) || isRawAddress(compiler, parameter, all);
}

function isMostlyTransport(compiler: Compiler, type: Type): boolean {
  const names = compiler.propertiesOf(type).map(({ entity }) => entity.name);
  const known = names.filter((name) => reasonToHide(name) ?? TRANSPORT.test(fold(name)));
  return known.length > 1 && known.length * 2 >= names.length;
}

/** Whether these properties say where to connect, and as whom. */
function isConnection(names: readonly string[]): boolean {
  const hasAddress = names.includes("proxy") || (names.includes("host") && names.includes("port"));
  return hasAddress && names.some(isCredential);
}

/**
 * Whether a last parameter says how a request travels, by its name, its type's name or by most of its properties. A function's
 * only parameter must show both, as it is more likely the request itself.
 */
export function isTransport(compiler: Compiler, parameter: Parameter, isOnly: boolean): boolean {
  if (!parameter.isForeign || !parameter.optional) return false;
  if (isConnection(propertyNames(compiler, parameter))) return true;
  const [type, other] = presentMembers(compiler, parameter.type);
  if (!type || other || !isObjectType(compiler, type)) return false;
  const declared = compiler.typeKind(type) === "object" ? compiler.entityOf(type)?.name : undefined;
  const isNamedSo = isNamedAsTransport(parameter.name, parameter.written) || isNamedAsTransport(declared);
  return isOnly ? isNamedSo && isMostlyTransport(compiler, type) : isNamedSo || isMostlyTransport(compiler, type);
}

/** A pattern has no flag for letter case, so these are the usual spellings. */
export const REFUSED_KEYS =
  "token auth apiKey api_key accessToken access_token password url baseUrl baseURL endpoint host proxy headers request".split(
    " ",
  );

/** Whether a package's parameter holds options that its type does not name, so that any of them could be a credential. */
export function isUntypedOptions({ name = "", isForeign }: Parameter, draft: Draft): boolean {
  if (!isForeign || !/^(options|opts|params|parameters|args|config)$/.test(name)) return false;
  const { properties, additionalProperties: values = {}, type } = draft;
  return isAnything(draft) || (type === "object" && !properties && !!values && isAnything(values));
}
