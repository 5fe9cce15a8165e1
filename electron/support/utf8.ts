const scratch = Buffer.allocUnsafeSlow(256 * 1024);
const MAX_BYTES_PER_UNIT = 3;

/**
 * A text's bytes, good until the next call. Whatever is handed a string measures it before it
 * encodes it; with room to spare, one pass is enough.
 */
export function passingUtf8(text: string): Buffer {
  return text.length * MAX_BYTES_PER_UNIT <= scratch.length
    ? scratch.subarray(0, scratch.write(text))
    : Buffer.from(text);
}
