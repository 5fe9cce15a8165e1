/** Absent in older browsers, and from TypeScript's library for our target. */
const { rawJSON } = JSON as { rawJSON?(source: string): unknown };

/** Like `JSON.parse`, but each number prints again as it was written: a 64-bit id keeps its last digits. */
export function parseExact(text: string): unknown {
  return JSON.parse(text, (_name, value: unknown, context?: { source: string }) =>
    typeof value === 'number' && context && rawJSON ? rawJSON(context.source) : value,
  );
}
