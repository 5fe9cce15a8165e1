import { statSync } from 'node:fs';
import { join } from 'node:path';
import { STORE_FILE } from '../../electron/store/store';
import { importAgainstBaseline } from '../import-runs';
import { codexRecords } from '../logs/codex';
import { writeLog } from '../logs/prose';
import type { Suite } from '../suite';

const suite: Suite = {
  title: 'a durable import of a 2 GB Codex log that repeats its images at each compaction',
  async run(bench) {
    const log = join(bench.folder, 'rollout.jsonl');
    const { records } = writeLog(log, codexRecords(1), { bytes: bench.quick ? 200e6 : 2e9 });
    bench.figure('records', records, '');
    const { importMs, baselineMs, peakRssBytes, store } = await importAgainstBaseline(bench, log, 3);
    bench.ratio('import / readline and JSON.parse', importMs, baselineMs, 1.2);
    bench.memory('peak memory', peakRssBytes, 400);
    bench.figure('size of the store', Math.round(statSync(join(store, STORE_FILE)).size / 1e6), 'MB');
  },
};

export default suite;
