/** Images for tests: a true header, padded to any size. */

function padded(header: Buffer, bytes: number): Buffer {
  return Buffer.concat([header], Math.max(bytes, header.length));
}

export function png(width = 1, height = 1, bytes = 0): Buffer {
  const header = Buffer.from("89504e470d0a1a0a0000000d4948445200000000000000000806000000", "hex");
  header.writeUInt32BE(width, 16);
  header.writeUInt32BE(height, 20);
  return padded(header, bytes);
}

export function jpeg(width = 1, height = 1, bytes = 0): Buffer {
  const header = Buffer.from("ffd8ffc0000b080000000001011100", "hex");
  header.writeUInt16BE(height, 7);
  header.writeUInt16BE(width, 9);
  return padded(header, bytes);
}

/** What an image's first bytes say, read with no help from the code under test. */
export function readImage(base64: string): { mediaType: string; side: number } | undefined {
  const bytes = Buffer.from(base64.slice(0, 64), "base64");
  if (bytes.length >= 24 && bytes.toString("latin1", 0, 4) === "\x89PNG") {
    return { mediaType: "image/png", side: Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) };
  }
  if (bytes.length < 11 || bytes.readUInt16BE(0) !== 0xffd8) return undefined;
  return {
    mediaType: "image/jpeg",
    side: bytes[3] === 0xc0 ? Math.max(bytes.readUInt16BE(7), bytes.readUInt16BE(9)) : 0,
  };
}
