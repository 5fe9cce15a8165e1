const SCAN_HEAD_CHARS = 48_000;
const SCAN_TAIL_CHARS = 8000;

/** The part of a text that is mined for facts: what matters in a huge paste is at its ends. */
export function scannable(text: string, headChars = SCAN_HEAD_CHARS): string {
  if (text.length <= headChars + SCAN_TAIL_CHARS) return text;
  return `${text.slice(0, headChars)}\n${text.slice(-SCAN_TAIL_CHARS)}`.toWellFormed();
}

const CONTEXT_CHARS = 100;

/** The line around a match, cut to a readable length. */
export function passageAround(text: string, start: number, length: number): string {
  const end = start + length;
  const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start);
  const after = text.slice(end, end + CONTEXT_CHARS);
  const lead = before.slice(before.lastIndexOf('\n') + 1);
  const trail = after.split('\n', 1)[0] ?? '';
  const opening = lead.length === CONTEXT_CHARS ? '…' : '';
  const closing = trail.length === CONTEXT_CHARS ? '…' : '';
  return `${opening}${lead}${text.slice(start, end)}${trail}${closing}`.trim().toWellFormed();
}
