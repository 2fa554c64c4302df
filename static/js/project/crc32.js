// The CRC-32 of zlib. Browsers offer no checksum that can be continued, and none at all over HTTP.

const POLYNOMIAL = 0xedb88320;

// Row N, of 256 entries, gives the effect of a byte that N more bytes follow.
const TABLE = new Int32Array(8 * 256);
for (let index = 0; index < TABLE.length; index++) {
  let value = index < 256 ? index : TABLE[index - 256];
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? POLYNOMIAL : 0);
  TABLE[index] = value;
}

function effect(word, row) {
  return (
    TABLE[(row + 3) * 256 + (word & 255)] ^
    TABLE[(row + 2) * 256 + ((word >>> 8) & 255)] ^
    TABLE[(row + 1) * 256 + ((word >>> 16) & 255)] ^
    TABLE[row * 256 + (word >>> 24)]
  );
}

/** The checksum of some bytes whose own is `before`, followed by those of `blob`. */
export async function crc32(blob, before = 0) {
  const reader = blob.stream().getReader();
  for (let crc = before; ; ) {
    const { value, done } = await reader.read();
    if (done) return crc;
    crc = continued(new DataView(value.buffer, value.byteOffset, value.byteLength), crc);
  }
}

function continued(bytes, before) {
  const { byteLength } = bytes;
  let crc = ~before;
  let at = 0;
  for (; at + 8 <= byteLength; at += 8) {
    crc = effect(crc ^ bytes.getInt32(at, true), 4) ^ effect(bytes.getInt32(at + 4, true), 0);
  }
  for (; at < byteLength; at++) crc = (crc >>> 8) ^ TABLE[(crc ^ bytes.getUint8(at)) & 255];
  return ~crc >>> 0;
}
