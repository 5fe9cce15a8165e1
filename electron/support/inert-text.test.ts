import fc from 'fast-check';
import { expect, test } from 'vitest';
import { activeMarkup, HOSTILE, rawControls } from '../testing/hostile';
import { sized } from '../testing/sizes';
import { csvCell, fenced, inertJson, inertMarkdown, markdownLiteral } from './inert-text';

test('the checks see what the hostile text holds', () => {
  expect(activeMarkup(HOSTILE.replace('```', ''))).toEqual(expect.arrayContaining(['html', 'image', 'link']));
  expect(rawControls(HOSTILE)).toHaveLength(7);
});

test.each([inertMarkdown, fenced, markdownLiteral])('no mix of markup survives %o', (write) => {
  const piece = fc.constantFrom(
    ...[
      '`',
      '``',
      '```',
      '~~~',
      '\n',
      '\n\n',
      '\r',
      ' ',
      '    ',
      '\t',
      '\\',
      '|',
      '\n:-\n',
      '\n-|-\n',
      '> ',
      '- ',
      '1. ',
    ],
    ...[
      '<img src=x>',
      '![a](http://h/i)',
      '[a](javascript:x)',
      '[a]: javascript:x',
      '[a](',
      ')',
      '(',
      'www.h.com/',
      'a',
    ],
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14, size: 'max' }), (pieces) => {
      expect(activeMarkup(write(pieces.join('')))).toEqual([]);
    }),
    { seed: 1, numRuns: sized(200, 2000) },
  );
});

test('harmless Markdown and all code stay as they are', () => {
  const harmless = '| a | b |\n|:-|-|\nSee [the docs](https://example.com) if x < 3.';
  expect(inertMarkdown(harmless)).toBe(harmless);
  const code = 'Run `cat <in | wc`.\n```ts\nlet a: Array<string>;\n```';
  expect(inertMarkdown(code)).toBe(code);
});

test('JSON holds no raw control, and parses back', () => {
  expect([rawControls(inertJson(HOSTILE)), JSON.parse(inertJson(HOSTILE))]).toEqual([[], HOSTILE]);
});

test.each([
  ['=1+1', `"'=1+1"`],
  ['\t\r@SUM(A1)', `"' @SUM(A1)"`],
  ['-2', `"'-2"`],
  ['a;+1', `"a;'+1"`],
  ['say "hi",\nthen', '"say ""hi"", then"'],
  [-2, '-2'],
  [null, ''],
])('the CSV cell of %j is %s', (value, cell) => {
  expect(csvCell(value)).toBe(cell);
});
