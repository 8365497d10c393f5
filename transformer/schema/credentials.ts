/** The names under which packages take credentials, and ways to send a request elsewhere. */
import type { Compiler, Type } from "../compiler/port.ts";
import type { Syntax } from "../compiler/syntax.ts";
import { isObjectType, presentMembers } from "../source/nodes.ts";
import type { Field } from "./fields.ts";

const CREDENTIAL =
  /^(token|auth|authorization|credentials?|cookies?|ssecustomerkey)$|(secret|password|(api|access|private|secret)key|(api|access|auth|bearer|oidc|refresh|session)token)$/;
const REDIRECT =
  /^((base|root|prefix|api|server|proxy|endpoint)?url|(api)?(endpoint|host)|hostname|proxy|socketpath|(extra|additional|default)?headers|request)$/;
const BASE_URL = /^(base|root|prefix)url$/;

/** The end of a name such as `RequestOptions`, `httpOptions` or `RequestOptionsWithMeta`. */
const TRANSPORT_NAME =
  /([Rr]equest|[Hh]ttp\w*|[Ff]etch|[Tt]ransport|Call)_?(Options|Opts|Config|Init|Overrides|options)(With\w+)?$/;

export const fold = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");

export const isCredential = (name: string): boolean => CREDENTIAL.test(fold(name));

export const isRedirect = (name: string): boolean => REDIRECT.test(fold(name));

/** An object that has such a property holds options of the transport, wherever it stands. */
export const isBaseUrl = (name: string): boolean => BASE_URL.test(fold(name));

/** Why an optional property of this name is left out, if it is. S3's `Key` is no `key`. */
export function reasonToHide(name: string): string | undefined {
  if (name === "key" || isCredential(name)) return "it may carry a credential";
  return isRedirect(name) ? "it may redirect the request" : undefined;
}

export const HOLDS_TRANSPORT = "it holds the options of the transport";

/** Whether a name, or that of the type which is `written`, is one for a transport's options. */
export function isNamedAsTransport(name: string | undefined, written?: Syntax): boolean {
  const typeName = written?.getText().replace(/\s*[<|{].*/s, "");
  return TRANSPORT_NAME.test(name ?? "") || TRANSPORT_NAME.test(typeName ?? "");
}

/** Whether a property inside a request is named for a transport's options, and has a credential or a redirection. */
export function holdsTransport(compiler: Compiler, { entity, type, declarations }: Field): boolean {
  const hasUnsafeName = (member: Type): boolean =>
    isObjectType(compiler, member) && compiler.propertiesOf(member).some(({ entity }) => reasonToHide(entity.name));
  return isNamedAsTransport(entity.name, declarations[0]?.type) && presentMembers(compiler, type).some(hasUnsafeName);
}
