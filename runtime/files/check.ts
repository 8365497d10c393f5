/**
 * The one check of a file on its way to a model. A provider refuses a whole request over one file that it cannot take,
 * so the bytes decide what a file is, whatever its name or stated type.
 */
import { imageDimensionsFromData } from "image-dimensions";

/** As base64 these are the 10,485,760 characters that Anthropic takes. */
const MAX_IMAGE_BYTES = 7_864_320;
const MAX_IMAGE_SIDE = 8000;

const IMAGE_TYPE = /^(png|jpeg|gif|webp)$/;
const PDF_OPENING = /^(\xef\xbb\xbf)?\s*%PDF-/;

export interface FileFacts {
  /** The true type. */
  mediaType: string;
  /** An image's longer side in pixels, and 0 for a PDF. */
  longerSide: number;
  /** Why no model may be sent the file, as a clause such as "it is too large". */
  problem?: string;
}

/**
 * Returns nothing unless `bytes` are a PNG, JPEG, GIF or WebP image, or a PDF. They may be only the start of the file,
 * which then has `size` bytes in all.
 */
export function checkFile(bytes: Uint8Array, size = bytes.length): FileFacts | undefined {
  if (PDF_OPENING.test(String.fromCharCode(...bytes.subarray(0, 64)))) {
    return { mediaType: "application/pdf", longerSide: 0 };
  }
  const image = imageDimensionsFromData(bytes);
  if (!image || !IMAGE_TYPE.test(image.type) || image.width * image.height === 0) return undefined;
  const { type, width, height } = image;
  const facts = { mediaType: `image/${type}`, longerSide: Math.max(width, height) };
  if (facts.longerSide > MAX_IMAGE_SIDE) {
    return { ...facts, problem: `it is ${width} by ${height} pixels, and the limit is ${MAX_IMAGE_SIDE} a side` };
  }
  if (size > MAX_IMAGE_BYTES) {
    return { ...facts, problem: `it is too large, as the limit for an image is ${MAX_IMAGE_BYTES} bytes` };
  }
  return facts;
}
