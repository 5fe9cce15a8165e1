import { MIX_SORTS, type Mix } from '../../shared/model/replay';
import type { TreeMessage } from '../../shared/model/tree';
import { type Random, seededRandom } from '../support/random';

export const SYNTHETIC_START = Date.UTC(2026, 0, 1);
export const MESSAGE_INTERVAL_MS = 60_000;

const SORTS: Record<keyof Mix, { kind: string; minBytes: number; maxBytes: number }> = {
  user: { kind: 'user', minBytes: 10, maxBytes: 210 },
  reply: { kind: 'reply', minBytes: 100, maxBytes: 1600 },
  note: { kind: 'note', minBytes: 50, maxBytes: 650 },
  work: { kind: 'work', minBytes: 300, maxBytes: 3300 },
  tool: { kind: 'tool', minBytes: 60, maxBytes: 460 },
  echo: { kind: 'echo', minBytes: 20, maxBytes: 4020 },
  dump: { kind: 'echo', minBytes: 30_000, maxBytes: 60_000 },
};

const MAX_PARALLEL_CALLS = 3;
const PROSE_BYTES = 160_000;
const WORDS = (
  'the a of in to and with after before then build test cache index parser schema branch commit retry timeout ' +
  'config server client request worker queue module import failed passed changed missing returns reads writes ' +
  'src/app.ts src/store.ts package.json port 8080 line 42 café naïve größe файл 記憶 → ✓ 🌲'
).split(' ');
const BREAKS = ['.\n', '.\n', '.\r\n', '\r'];

/** Seeded words, from which a text of any size in bytes is cut without encoding anything. */
class Prose {
  private readonly text: string;
  /** For each byte, where its character starts: in the string, and in bytes. */
  private readonly unitAt = new Uint32Array(PROSE_BYTES);
  private readonly byteAt = new Uint32Array(PROSE_BYTES);

  constructor(random: Random) {
    const words = Array.from(
      { length: PROSE_BYTES / 4 },
      () => random.pick(WORDS) + (random.chance(0.07) ? random.pick(BREAKS) : ' '),
    );
    this.text = words.join('');
    let [unit, byte] = [0, 0];
    for (const character of this.text) {
      const end = byte + Buffer.byteLength(character);
      this.unitAt.fill(unit, byte, end);
      this.byteAt.fill(byte, byte, end);
      [unit, byte] = [unit + character.length, end];
    }
  }

  cut(bytes: number, random: Random): string {
    const from = this.byteAt[random.between(0, PROSE_BYTES - bytes - 1)] as number;
    const to = from + bytes;
    return this.text.slice(this.unitAt[from], this.unitAt[to]) + '.'.repeat(to - (this.byteAt[to] as number));
  }
}

/** Turns each drawn sort into the nearest one that keeps calls and results in pairs, after a first prompt. */
function pairing(): (drawn: keyof Mix) => keyof Mix {
  let last: keyof Mix | null = null;
  let unanswered = 0;
  return (drawn) => {
    const isResult = drawn === 'echo' || drawn === 'dump';
    const joinsCalls = drawn === 'tool' && last === 'tool' && unanswered < MAX_PARALLEL_CALLS;
    if (last === null) last = 'user';
    else if (unanswered === 0) last = isResult ? 'tool' : drawn;
    else last = isResult || joinsCalls ? drawn : 'echo';
    if (last === 'tool') unanswered++;
    else if (unanswered > 0) unanswered--;
    return last;
  };
}

/** A longer log with the same seed and mix starts with the shorter one. */
export function* syntheticMessages(
  count: number,
  seed: number,
  mix: Mix,
  paired = false,
): Generator<TreeMessage> {
  const adjust = paired ? pairing() : (drawn: keyof Mix) => drawn;
  const random = seededRandom(seed);
  const prose = new Prose(random);
  const sorts = MIX_SORTS.filter((sort) => mix[sort] > 0);
  const total = sorts.reduce((sum, sort) => sum + mix[sort], 0);
  for (let id = 0; id < count; id++) {
    let place = 0;
    for (let left = random.fraction() * total; place < sorts.length - 1; place++) {
      left -= mix[sorts[place] as keyof Mix];
      if (left < 0) break;
    }
    const { kind, minBytes, maxBytes } = SORTS[adjust(sorts[place] as keyof Mix)];
    const head = `${id} »`;
    const text = head + prose.cut(random.between(minBytes, maxBytes) - Buffer.byteLength(head), random);
    yield { kind, text, time: SYNTHETIC_START + id * MESSAGE_INTERVAL_MS, step: null };
  }
}
