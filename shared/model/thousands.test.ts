import { expect, test } from 'vitest';
import { withThousands } from './thousands';

test.each([0, 7, 999, 1000, -999, -1000, 123_456, -123_456, 1_234_567, 2 ** 53 - 1, 1234.5678, 1e21])(
  '%d reads as it does in English',
  (value) => expect(withThousands(value)).toBe(value.toLocaleString('en-US')),
);
