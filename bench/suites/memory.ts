import { join } from 'node:path';

import { createProcedure } from '../../electron/memory/procedures/library';
import { searchProcedures } from '../../electron/memory/procedures/search';
import { cutSegments } from '../../electron/memory/procedures/segments';
import { Store } from '../../electron/store/store';
import { seededRandom } from '../../electron/support/random';
import { estimateTokens } from '../../electron/support/tokens';
import { LEARN_LIMITS, MAX_TRAJECTORY_FILE_BYTES } from '../../shared/model/procedures';
import { type Bench, interleaved, type Suite } from '../suite';

const MATCHES = 100;
const QUERIES_PER_ROUND = 100;
/** Ten times the text may take half as long again as ten times the time. */
const LINEAR = 15;

/** Made-up words, of which a few are common and most are rare, as in prose. */
function wordMaker(): (count: number) => string {
  const random = seededRandom(1);
  const word = (): string => `w${Math.floor(5000 ** (random.between(0, 1000) / 1000)).toString(36)}`;
  return (count) => Array.from({ length: count }, word).join(' ');
}

async function segmenting(bench: Bench): Promise<void> {
  const length = bench.quick ? MAX_TRAJECTORY_FILE_BYTES / 4 : MAX_TRAJECTORY_FILE_BYTES;
  const words = wordMaker();
  const lines = Array.from({ length: 20_000 }, () => `${words(14)}\n`).join('');
  for (const [shape, piece] of [
    ['short lines', lines],
    ['one line', lines.replaceAll('\n', ' ')],
  ] as const) {
    // Through bytes, so that each is a flat string, as one read from a file is.
    const [small, large] = [length / 10, length].map((size) =>
      Buffer.alloc(Math.floor(size), piece).toString(),
    );
    const cut =
      (text = '') =>
      () =>
        cutSegments(text, LEARN_LIMITS.segment, estimateTokens);
    const [smallMs, largeMs] = await interleaved(9, cut(small), cut(large));
    bench.ratio(
      `segmenting ${length / 2 ** 20} MiB / a tenth of it, ${shape}, median of 9`,
      largeMs,
      smallMs,
      LINEAR,
    );
  }
}

/** The matching procedures are spread evenly among the others. */
function library(folder: string, size: number): Store {
  const store = Store.open(folder);
  const words = wordMaker();
  const edit = { store, count: estimateTokens, author: 'person', updatedAt: 0 } as const;
  store.write(() => {
    for (let number = 0; number < size; number++) {
      const topic = number % (size / MATCHES) === 0 ? 'stale lockfile' : words(2);
      const texts = { description: words(12), whenToUse: `${topic} ${words(20)}`, content: words(200) };
      createProcedure(edit, `procedure-${number}.json`, texts);
    }
  });
  return store;
}

async function searching(bench: Bench): Promise<void> {
  const [small, large] = [
    library(join(bench.folder, 'small'), 1000),
    library(join(bench.folder, 'large'), 10_000),
  ];
  const query = 'stale lockfile';
  try {
    for (const store of [small, large]) {
      const found = searchProcedures(store, { query, limit: 10_000 }).length;
      if (found !== MATCHES) throw new Error(`The query has ${found} matches, not ${MATCHES}.`);
    }
    const ask = (store: Store) => () => {
      for (let n = 0; n < QUERIES_PER_ROUND; n++) searchProcedures(store, { query, limit: 10 });
    };
    const [smallMs, largeMs] = await interleaved(9, ask(small), ask(large));
    const label = `best 10 of ${MATCHES} matches in 10,000 / in 1,000 procedures, median of 9 × ${QUERIES_PER_ROUND} queries`;
    bench.ratio(label, largeMs, smallMs, 3);
  } finally {
    small.close();
    large.close();
  }
}

const suite: Suite = {
  title: 'long-term memory: segmenting a trajectory, and searching procedures',
  async run(bench) {
    await segmenting(bench);
    await searching(bench);
  },
};

export default suite;
