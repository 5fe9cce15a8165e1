import { expect, test } from 'vitest';
import { clip, visibleText, withShortPaths } from './visible-text';

test('characters that hide or reorder text are spelled out', () => {
  expect(visibleText('a\u202eb\x1b[0m\0\u200b\u{e0041}\rc')).toBe(
    'a‹U+202E›b‹ESC›[0m‹NUL›‹U+200B›‹U+E0041›‹CR›c',
  );
});

test('line ends, tabs, right-to-left scripts and emoji are left alone', () => {
  const text = 'a\r\nb\n\tשלום 👩‍💻';
  expect(visibleText(text)).toBe(text);
});

test('long paths lose their start, and web addresses do not', () => {
  expect(withShortPaths('cat /a/b/c/d/e.ts /etc/hosts https://x.test/a/b/c/d')).toBe(
    'cat …/d/e.ts /etc/hosts https://x.test/a/b/c/d',
  );
});

test('clipping never splits a surrogate pair', () => {
  expect(clip('ab😀', 3)).toBe('ab…');
});
