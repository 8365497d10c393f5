/** Folds `text` into a 64-bit checksum. It tells changed text from unchanged, and is no defence against forgery. */
export function checksum(before: string, text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (const part of [before, text]) {
    for (let index = 0; index < part.length; index++) {
      low = Math.imul(low ^ part.charCodeAt(index), 0x01000193);
      high = Math.imul((high << 13) | (high >>> 19), 0x85ebca6b) ^ low;
    }
  }
  return `${(high >>> 0).toString(36)}.${(low >>> 0).toString(36)}`;
}
