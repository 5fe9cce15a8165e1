import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sized } from '../../testing/sizes';
import { Masker, maskSecrets } from '.';
import { PLANTED } from './testing/planted';

/** What a masker that has read `texts` makes of a note which quotes them, with every word and value also bare. */
function noteAfter(texts: string[], read: 'learn' | 'skim') {
  const masker = new Masker();
  for (const text of texts) masker[read](text);
  return [...texts, texts.join('')].map((text) => masker.findRepeats(`${text} ${text.replace(/\W/g, ' ')}`));
}

const expectSame = (texts: string[]) =>
  expect(noteAfter(texts, 'skim'), texts.join('|')).toEqual(noteAfter(texts, 'learn'));

const WRAPS = [
  (text: string) => text,
  (text: string) => JSON.stringify({ command: `first\n${text}\nlast` }),
  (text: string) => JSON.stringify({ output: JSON.stringify({ text }) }),
];

test('skimming learns every planted secret that reading does', () => {
  for (const { texts } of PLANTED) for (const wrap of WRAPS) expectSame(texts.map(wrap));
});

test("skimming learns a token of each of secretlint's rules, and of ours", () => {
  const random = (length: number, letters = 'a1B2c3') => letters.repeat(length).slice(0, length);
  const byLength = {
    20: 'vcp_ glpat- xai- pplx- tvly- pypi- sk-ant- sk_live_ rk_test_ xoxb-12- xapp-1-a-',
    27: 'dckr_pat_ GOCSPX- https://hooks.slack.com/services/T1/B1/ discord.com/api/webhooks/1/',
    32: 'dapi shpat_ glc_ lin_api_ whsec_ r8_ dop_v1_ sbp_ sb_secret_ ya29. eyJabcdefghij.eyJ',
    33: '123456789:AA',
    35: 'ntn_12345678901 AIza',
    36: 'npm_ ghp_',
    40: 'figd_ SecretAccessKey=',
    43: 'SG.a1B2c3a1B2c3a1B2c3a1B2.',
    52: 'gsk_',
    82: 'github_pat_',
    90: 'hvs.',
  };
  const tokens = [
    ...Object.entries(byLength).flatMap(([length, starts]) =>
      starts.split(' ').map((start) => start + random(Number(length))),
    ),
    `AKIA${random(16, 'A7')}`,
    `hf_${random(34, 'aB')}`,
    `sk-${random(20)}T3BlbkFJ${random(20)}`,
    `sk-ant-api03-${random(90)}AA`,
    `ops_${btoa(JSON.stringify({ a: random(92) }))}`,
  ];
  for (const token of tokens) expectSame([token]);
  const kinds = tokens.map((token) => maskSecrets(token).secrets[0]?.kind);
  expect(tokens.filter((_, at) => !kinds[at])).toEqual([]);
  // A new rule of the preset needs a token here, and a cue. These are not used, or only for files.
  const others = rules.map(({ meta }) => meta.id.split('-rule-')[1]).filter((kind) => !kinds.includes(kind));
  expect(others.sort().join(' ')).toBe('basicauth database-connection-string filter-comments gcp privatekey');
});

test('skimming learns the same from any mix of names, signs and values', () => {
  const oneOf = (choices: string) => fc.constantFrom(...choices.split('¦'));
  const line = fc.tuple(
    oneOf(
      '¦¦\n¦ ¦--¦-D¦ENV ¦set ¦login bob ¦<¦"¦?¦| ¦ 7→¦get("¦https://a:¦curl -u a:¦docker login -p ¦gh secret set ',
    ),
    oneOf(
      'password¦DB_PASS¦pw¦token¦apiKey¦API_KEY_PROD¦secrets¦salt¦GH_PAT¦PIN¦sessionId¦auth¦Cookie¦Authorization¦sig¦x',
    ),
    oneOf('¦¦¦"¦\'¦`¦"]¦**¦")¦\u001b[0m'),
    oneOf(
      '=¦: ¦:¦ = ¦ ¦\t¦ is ¦ is: ¦ to ¦, ¦(¦ || ¦ ?? ¦ or ¦ == ¦ != ¦ | ¦>¦:-¦ := ¦:\n  ¦: |\n  ¦\n  value: ¦, "value": ¦?: T = ¦ string = ¦[9] = ¦:\n- ¦%3D¦ -b ¦ = (',
    ),
    oneOf('¦¦¦"¦\'¦`¦["¦Bearer ¦a='),
    oneOf('tiger¦hunter2¦482913¦%w¦a1b2c3d4e5f6a7b8c9d0¦open sesame¦p@ss#w0rd¦my_db_key¦Zq7$L!v#7^%x9Kp2Wq'),
    oneOf('¦"¦")¦\'¦`¦\n¦</a>¦@host¦ |¦, more'),
  );
  const property = fc.property(line, fc.constantFrom(...WRAPS), fc.nat(400), (parts, wrap, cut) => {
    const text = wrap(parts.join(''));
    expectSame([text.slice(0, cut), text.slice(cut)]);
  });
  fc.assert(property, { seed: 16, numRuns: sized(1000, 40_000) });
}, 600_000);
