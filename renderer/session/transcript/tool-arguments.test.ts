import { expect, test } from 'vitest';
import { argumentsLine } from './tool-arguments';

const whole = (text: string) => argumentsLine({ text, length: text.length });

test('the first argument is bare, and the others are named', () => {
  expect(whole('{"path":"a.ts","limit":5}')).toBe('a.ts · limit: 5');
  expect(whole('{"replace_all":false,"file_path":"a.ts"}')).toBe('a.ts · replace_all: false');
  expect(whole('{"force":true}')).toBe('force: true');
});

test('a call reads the same way wherever its preview is cut', () => {
  const json =
    '{"path":"a.ts","old":"x, \\"y\\" {\\u00e9\\\\","edits":[{"at":12,"new":"z]"},{"at":3}],"all":true}';
  const cutAt = (end: number) => argumentsLine({ text: json.slice(0, end), length: json.length });
  for (let end = '{"path":"a.ts",'.length; end < json.length; end++)
    expect(cutAt(end)).toMatch(/^a\.ts( · old: |$)/);
  expect(cutAt(json.indexOf('00e9'))).toBe('a.ts · old: x, "y" {…');
  expect(cutAt(json.indexOf(']"'))).toBe('a.ts · old: x, "y" {é\\ · edits: [{"at":12,"new":"z…"}]');
});

test('arguments that the model left broken are not mended', () => {
  expect(whole('{"path":"a.ts","old":"x')).toBe('{"path":"a.ts","old":"x');
});
