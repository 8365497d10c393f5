/** What the API asks of a request's size, and of its images. */
import { readImage } from "./images.ts";
import { blocksOf, type MessagesRequest } from "./request.ts";

export const MAX_BYTES = { anthropic: 32_000_000, bedrock: 20_000_000, vertex: 30_000_000 };

export type Platform = keyof typeof MAX_BYTES;

export function* imageFaults({ messages }: MessagesRequest, platform: Platform): Generator<string> {
  const sources = messages
    .flatMap(({ content }) => blocksOf(content))
    .flatMap((block) => (block.type === "tool_result" ? blocksOf(block.content) : block))
    .filter((block) => block.type === "image" && block.source.type === "base64")
    .map((block) => block.source);
  if (sources.length > 100) yield "too many images: a request may have 100";
  const maxLength = platform === "anthropic" ? 10_485_760 : 5_242_880;
  const maxSide = sources.length > 20 ? 2000 : 8000;
  for (const { data, media_type } of sources) {
    if (data.length > maxLength) yield `image exceeds the maximum of ${maxLength} bytes`;
    // Only PNG and JPEG are read here. Other bytes pass.
    const { mediaType = media_type, side = 0 } = readImage(data) ?? {};
    if (mediaType !== media_type) yield `image does not match the provided media type ${media_type}`;
    if (side > maxSide) yield `image dimensions exceed the maximum of ${maxSide} pixels`;
  }
}
