import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonText } from './json-text';

const parsed = (text: string) => {
  try {
    return JSON.parse(text);
  } catch {
    return 'invalid';
  }
};

test('a long line parses as its UTF-8 does, whatever lies across the edge of a block', () => {
  const oddities = fc.array(fc.constantFrom('é', '記', '🌲', '\\', '\\\\', '"', '\\n', 'a', '\u00a0'), {
    maxLength: 6,
  });
  const property = fc.property(oddities, fc.integer({ min: 16_370, max: 16_390 }), (odd, lead) => {
    const bytes = Buffer.from(`["${'A'.repeat(lead)}${odd.join('')}${'A'.repeat(400_000)}"]`);
    expect(parsed(jsonText(bytes, 0, bytes.length))).toEqual(parsed(bytes.toString()));
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test('the accent in a line of images is escaped', () => {
  const bytes = Buffer.from(`["é","${'A'.repeat(400_000)}"]`);
  expect(jsonText(bytes, 0, bytes.length).slice(0, 12)).toBe('["\\u00e9","A');
});
