/** What a model is not offered of a package's function: its credentials, and the ways to send a request elsewhere. */
import type { Compiler, Type } from "../compiler/port.ts";
import { type Draft, isAnything } from "../schema/draft.ts";
import { isObjectType, presentMembers } from "../source/nodes.ts";
import type { Parameter } from "./parameters.ts";

const CREDENTIAL =
  /^(token|auth|authorization|credentials?|cookies?|ssecustomerkey)$|(secret|password|(api|access|private|secret)key|(api|access|auth|bearer|oidc|refresh|session)token)$/;
const REDIRECT = /^(url|baseurl|apiurl|endpoint|host|hostname|proxy|socketpath|headers|request)$/;

/** These are harmless alone, and tell a transport's options from a request's own. */
const TRANSPORT = /^(agent|fetch|method|port|protocol|(abort)?signal|idempotencykey)$|timeout|retries/;
const TRANSPORT_TYPE = /(Request|Http\w*|Fetch|Transport|Call)(Options|Opts|Config|Init|Overrides)$/;

const fold = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");

const isCredential = (name: string): boolean => CREDENTIAL.test(fold(name));

/** Why an optional property of this name is left out, if it is. S3's `Key` is no `key`. */
export function reasonToHide(name: string): string | undefined {
  if (name === "key" || isCredential(name)) return "it may carry a credential";
  return REDIRECT.test(fold(name)) ? "it may redirect the request" : undefined;
}

/**
 * Whether a required property must come from `fixed`. A `url` is usually data, but beside a `baseUrl` it shares its
 * object with the transport's options, and Octokit then sends the request there.
 */
export const mustBeFixed = (name: string, siblings: readonly string[]): boolean =>
  isCredential(name) || (REDIRECT.test(fold(name)) && siblings.some((each) => fold(each) === "baseurl"));

/** The same for a required parameter. A bare `token` is more often what the function works on. */
export const isCredentialParameter = (name: string): boolean => name !== "token" && isCredential(name);

function isMostlyTransport(compiler: Compiler, type: Type): boolean {
  const names = compiler.propertiesOf(type).map(({ entity }) => entity.name);
  const known = names.filter((name) => reasonToHide(name) ?? TRANSPORT.test(fold(name)));
  return known.length > 1 && known.length * 2 >= names.length;
}

/**
 * Whether a last parameter says how a request travels, by its type's name or by most of its properties. A function's
 * only parameter must show both, as it is more likely the request itself.
 */
export function isTransport(compiler: Compiler, parameter: Parameter, isOnly: boolean): boolean {
  const [type, other] = presentMembers(compiler, parameter.type);
  if (!parameter.isForeign || !parameter.optional || !type || other || !isObjectType(compiler, type)) return false;
  const written = parameter.written?.getText().replace(/\s*[<|].*/s, "") ?? "";
  const declared = compiler.typeKind(type) === "object" ? compiler.entityOf(type)?.name : undefined;
  const isNamedSo = TRANSPORT_TYPE.test(written) || TRANSPORT_TYPE.test(declared ?? "");
  return isOnly ? isNamedSo && isMostlyTransport(compiler, type) : isNamedSo || isMostlyTransport(compiler, type);
}

/** A pattern has no flag for letter case, so these are the usual spellings. */
export const REFUSED_KEYS = "token auth apiKey api_key url baseUrl baseURL endpoint host headers request".split(" ");

/** Whether a package's parameter holds options that its type does not name, so that any of them could be a credential. */
export function isUntypedOptions({ name = "", isForeign }: Parameter, draft: Draft): boolean {
  if (!isForeign || !/^(options|opts|params|parameters|args|config)$/.test(name)) return false;
  const { properties, additionalProperties: values = {}, type } = draft;
  return isAnything(draft) || (type === "object" && !properties && !!values && isAnything(values));
}
