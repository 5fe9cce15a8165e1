const BYTES_PER_TOKEN = 4;

/** Providers charge by pixels, which we do not decode; this is about a full-size screenshot. */
export const TOKENS_PER_IMAGE = 1500;

/**
 * A fast estimate. Counting UTF-8 bytes rather than characters keeps it fair for scripts other
 * than Latin; what error remains is fitted away per session.
 */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}
