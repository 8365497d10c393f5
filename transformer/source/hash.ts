import { createHash } from "node:crypto";

/** A short hash for a spec to hold. */
export const hash = (text: string, length: number): string =>
  createHash("sha256").update(text).digest("base64url").slice(0, length);
