/**
 * The rules read a text some sixty times. One pass for their cues tells which of them can find anything in it.
 * A rule that learns a new setting needs a cue for it here.
 */

export type Rule = 'keys' | 'shapes' | 'credentials' | 'names';

/** What follows a name where it has a value. */
const LINKS = [
  // A sign, but not that of `token: %w")`, whose value is too short to be looked for elsewhere.
  /(?!: [^\s"'`]{1,3}\\*"[,)])[\\"'`*\])]{0,10}[ \t]{0,40}(?:[:=?|>[]|!=|or |string|is:?\s)/,
  /[\\"']{0,8}(?:[,(]| to)?[ \t]{0,40}(?<=[,( \t])(?:\\*["'`]|(?<=[ \t])\S{16})/,
  /[\\"']{0,8}[,\s]{1,40}(?:\d{1,7}[→\t]\s{0,40})?[\\"']{0,8}value/,
  /[ \t](?<=(?:(?<![\w.-])-|\b(?:ENV|setx?|login \S{1,40}) )[\w.-]{1,140}.)/,
];

/** One of the words, in any letter case, and then the pattern. */
const CUES: [rule: Rule, words: string, after: string][] = [
  ['keys', 'private', '(?: key|-lines)'],
  ['shapes', 'sk- xapp- xai- pplx- tvly- pypi- glpat- gocspx- npm_ gsk_ hf_ lin_api_ ntn_ ops_ figd_', ''],
  [
    'shapes',
    'pat_ glc_ glsa_ sk_ rk_ whsec_ r8_ dop_v1_ sbp_ sb_secret_ sg. ya29. hooks.slack /webhooks/',
    '',
  ],
  ['shapes', 'xox shp gh vc hv', '[a-z]{1,2}[_.-]'],
  ['shapes', 'akia asia aiza eyj dapi :aa', '[\\w-]{10}'],
  ['shapes', 'access', '_?key'],
  ['credentials', '://', '[^\\s"]{0,400}@'],
  ['credentials', 'http https xh', '(?: |\\.exe)'],
  ['credentials', 'auth', '(?: ?= ?)?\\('],
  [
    'credentials',
    'curl wget authorization bearer cookie webhook identified signature= @tcp( @unix( :\\/ :/\\ %3d',
    '',
  ],
  [
    'credentials',
    'sig= code= jwt= session= sessionid= mysql mariadb mongo sshpass htpasswd redis-cli sqlcmd',
    '',
  ],
  ['credentials', 'login secret', '\\b[^\\n]{0,210} --?[pb]'],
  [
    'names',
    'pass pw psw psk secret token key credential auth salt sess _pat pin',
    `[\\w-]{0,60}(?![\\w-])(?:${LINKS.map(({ source }) => source).join('|')})`,
  ],
];

/** The low five bits of the last three characters, which is the same in either letter case. */
const nextGram = (gram: number, code: number): number => ((gram << 5) | (code & 31)) & 0x7fff;

/** By the first three characters of a word, a bit for each row of `CUES` that may begin so. */
const STARTS = new Uint32Array(0x8000);
const PATTERNS = CUES.map(([, words, after], row) => {
  for (const word of words.split(' ')) {
    const thirds = word.length > 2 ? [word.charCodeAt(2)] : Array(32).keys();
    for (const third of thirds) {
      const gram = [word.charCodeAt(0), word.charCodeAt(1), third].reduce(nextGram, 0);
      STARTS[gram] = (STARTS[gram] as number) | (1 << row);
    }
  }
  return new RegExp(`(?:${words.replace(/[\\.(]/g, '\\$&').replaceAll(' ', '|')})${after}`, 'iy');
});

export function cuedRules(text: string): Set<Rule> {
  const cued = new Set<Rule>();
  for (let at = 0, gram = 0; at < text.length; at++) {
    gram = nextGram(gram, text.charCodeAt(at));
    for (let rows = STARTS[gram] as number, row = 0; rows > 0; rows >>= 1, row++) {
      if (!(rows & 1)) continue;
      const pattern = PATTERNS[row] as RegExp;
      pattern.lastIndex = at - 2;
      if (pattern.test(text)) cued.add((CUES[row] as (typeof CUES)[number])[0]);
    }
  }
  return cued;
}
