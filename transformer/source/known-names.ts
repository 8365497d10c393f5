/** Tells toolwright's names and the platform's from a user's names of the same spelling. */
import type { Compiler, Entity, Type } from "../compiler/port.ts";
import type { Session } from "./session.ts";

export function isOwnFile({ packageOf }: Session, fileName: string): boolean {
  const { name, folder } = packageOf(fileName);
  return name === "toolwright" && /^\/(dist|runtime)\//.test(fileName.slice(folder.length));
}

export const isOwn = (session: Session, entity: Entity | undefined): entity is Entity =>
  !!entity && session.compiler.filesOf(entity).some((fileName) => isOwnFile(session, fileName));

/** Where runtimes declare the web's classes when the DOM library is not loaded. */
const PLATFORM_TYPES = /\/(@types\/(node|web|deno|bun)|bun-types|@cloudflare)\/|\/worker-configuration\.d\.ts$/;

export const isPlatformEntity = (compiler: Compiler, entity: Entity): boolean =>
  compiler.filesOf(entity).some((file) => PLATFORM_TYPES.test(file) || compiler.isStandardLibrary(file));

const PLATFORM_NAME = /^((Readonly)?(Array|Set|Map)|Date|URL|Uint8Array|AbortSignal|Promise|PromiseLike)$/;

/** The name of a platform class that tools treat specially, without `Readonly`. */
export function platformName({ compiler }: Session, type: Type): string | undefined {
  const entity = compiler.typeKind(type) === "object" ? compiler.entityOf(type) : undefined;
  if (!entity || !PLATFORM_NAME.test(entity.name)) return undefined;
  return isPlatformEntity(compiler, entity) ? entity.name.replace("Readonly", "") : undefined;
}
