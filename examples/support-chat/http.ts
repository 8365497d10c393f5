import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Schema } from "toolwright";

const MOST_BODY_CHARS = 100_000;

/** An error whose message the client may read. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The request's JSON, checked against `schema`. */
export async function readBody<Body>(request: IncomingMessage, schema: Schema<Body>): Promise<Body> {
  // Another site's page can post any other type here without the browser asking first.
  if (!request.headers["content-type"]?.startsWith("application/json")) {
    throw new HttpError(415, "Send the header content-type: application/json.");
  }
  let text = "";
  for await (const chunk of request.setEncoding("utf8").iterator({ destroyOnReturn: false })) {
    text += chunk;
    if (text.length > MOST_BODY_CHARS) throw new HttpError(413, `Send at most ${MOST_BODY_CHARS} characters.`);
  }
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new HttpError(400, "The body is not JSON.");
  }
  const checked = await schema["~standard"].validate(json);
  if (checked.issues) throw new HttpError(400, JSON.stringify(checked.issues));
  return checked.value;
}

const digestOf = (text: string): Buffer => createHash("sha256").update(text).digest();

export function requireToken(request: IncomingMessage, token: string): void {
  if (!timingSafeEqual(digestOf(request.headers.authorization ?? ""), digestOf(`Bearer ${token}`))) {
    throw new HttpError(403, "Only staff can answer a pending call.");
  }
}
