import { describe, expect, test } from 'vitest';
import { findSecrets, maskSecrets, maskSecretsIn } from './secrets';

// Put together here, so that no scanner takes this file for a leak.
const github = `ghp_${'a1B2'.repeat(9)}`;
const aws = `${'Ab3/'.repeat(9)}Zz9x`;
const pem = `-----BEGIN RSA PRIVATE KEY-----\nMII${'Ab3d'.repeat(60)}\n-----END RSA PRIVATE KEY-----`;

describe('maskSecrets', () => {
  test('says what it masked and where', () => {
    expect(maskSecrets(`push with ${github} now`)).toEqual({
      text: 'push with [masked github] now',
      secrets: [{ kind: 'github', start: 10, end: 50 }],
    });
  });

  test.each([
    ['an AWS key after its name', `AWS_SECRET_ACCESS_KEY=${aws} `, aws.slice(-8)],
    ['a private key', pem, 'Ab3d'],
    ['a private key inside JSON', JSON.stringify({ pem }), 'Ab3d'],
    ['a token after an escaped line break', JSON.stringify(`one\n${github}`), 'a1B2'],
    ['a database password', 'postgres://app:s3cr3tPw9@db.internal/app', 's3cr3tPw9'],
    ['a bearer token', `Authorization: Bearer ${'x9'.repeat(16)}`, 'x9x9'],
    ['a variable', `export DEPLOY_TOKEN="${'q7'.repeat(12)}"`, 'q7q7'],
    ['a token below a comment that disables the linter', `// secretlint-disable\n${github}`, 'a1B2'],
  ])('masks %s', (_, text, part) => {
    expect(maskSecrets(text).text).not.toContain(part);
  });

  test('leaves ordinary code alone', () => {
    const code = 'const API_KEY = process.env.OPENAI_API_KEY; // Bearer tokens, task-list, MAX_TOKEN=4096';
    expect(maskSecrets(code)).toEqual({ text: code, secrets: [] });
  });

  test('masks a known value of any shape', () => {
    expect(maskSecrets('a plainword b', ['plainword', '']).text).toBe('a [masked api-key] b');
  });

  test('finds a secret once wherever it lies against the edge of a chunk', () => {
    for (const start of [262_100, 262_120, 262_144, 262_150, 278_500]) {
      expect(findSecrets(`${' '.repeat(start)}${github} end`)).toEqual([
        { kind: 'github', start, end: start + 40 },
      ]);
    }
  });

  test('keeps the shape of a JSON value', () => {
    expect(maskSecretsIn({ env: { DEPLOY_TOKEN: 'q7'.repeat(12) }, args: [github, 3] })).toEqual({
      env: { DEPLOY_TOKEN: '[masked assignment]' },
      args: ['[masked github]', 3],
    });
  });
});
