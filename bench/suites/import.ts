import { join } from 'node:path';
import { importAgainstBaseline } from '../import-runs';
import { claudeCodeRecords } from '../logs/claude-code';
import { writeLog } from '../logs/prose';
import type { Suite } from '../suite';

const suite: Suite = {
  title: 'a durable import of a 200 MB Claude Code log',
  async run(bench) {
    const log = join(bench.folder, 'session.jsonl');
    const { records } = writeLog(log, claudeCodeRecords({ seed: 1 }), { bytes: bench.quick ? 20e6 : 200e6 });
    bench.figure('records', records, '');
    const { importMs, baselineMs, peakRssBytes } = await importAgainstBaseline(bench, log, 5);
    bench.ratio('import / readline and JSON.parse', importMs, baselineMs, 1.2);
    bench.memory('peak memory', peakRssBytes, 300);
  },
};

export default suite;
