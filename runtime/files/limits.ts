/** What a provider takes in one request. */
export interface RequestLimits {
  /** What the messages may have as JSON, once the prompt and the tools are taken off. */
  bytes: number;
  images: number;
  /** The characters of one image's base64. */
  imageLength?: number;
  /** How many images there may be once any of them is over 2,000 pixels a side. */
  imagesIfLarge?: number;
}

/** Each limit on bytes is a little under the provider's, as its form of a message is not quite ours. */
export const ANTHROPIC_LIMITS: RequestLimits = { bytes: 31_800_000, images: 100, imagesIfLarge: 20 };

/** Claude on Bedrock or Vertex: the stricter of the two in each respect. */
export const CLOUD_LIMITS: RequestLimits = { ...ANTHROPIC_LIMITS, bytes: 19_800_000, imageLength: 5_242_880 };
