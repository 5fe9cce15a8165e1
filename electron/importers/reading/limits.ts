import { withThousands } from '../../../shared/model/thousands';

const MIB = 1024 * 1024;

/** Far above what real logs hold, and below what one JavaScript string can. */
export const MAX_LINE_BYTES = 256 * MIB;
export const MAX_DOCUMENT_BYTES = 500 * MIB;
export const MAX_DECOMPRESSED_BYTES = 16 * 1024 * MIB;
/** Logs that repeat an image compress a few hundred times; small files are not held to this. */
export const MAX_COMPRESSION_RATIO = 5000;
export const RATIO_APPLIES_FROM_BYTES = 64 * MIB;

export function inMebibytes(bytes: number): string {
  return `${withThousands(Math.round(bytes / MIB))} MiB`;
}
