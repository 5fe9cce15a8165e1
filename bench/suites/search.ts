import { statSync } from 'node:fs';
import { join } from 'node:path';
import searchIndexJob from '../../electron/host/jobs/search-index.job';
import { callLocal } from '../../electron/host/local';
import { createLocalContext, resultOf } from '../../electron/host/local-context';
import { importPaths } from '../../electron/importers/import-paths';
import { STORE_FILE, Store } from '../../electron/store/store';
import type { SearchCursor, SearchPage } from '../../shared/model/search';
import { claudeCodeRecords } from '../logs/claude-code';
import { writeLog } from '../logs/prose';
import { interleaved, type Suite, timeMs } from '../suite';

const ABSENT = 'quokka_ledger.zig';

const suite: Suite = {
  title: 'search, in a made-up Claude Code log of 200 MB (its small vocabulary flatters the index)',
  async run(bench) {
    const log = join(bench.folder, 'log.jsonl');
    writeLog(log, claudeCodeRecords({ seed: 1 }), { bytes: bench.quick ? 20e6 : 200e6 });
    const store = Store.open(join(bench.folder, 'store'));
    const context = createLocalContext(store);
    const storeBytes = (): number => {
      store.syncToDisk();
      return statSync(join(store.folder, STORE_FILE)).size;
    };
    const firstHits = async (text: string): Promise<void> => {
      let after: SearchCursor | null = null;
      do {
        const page: SearchPage = await callLocal(context, 'search.all', { text, after });
        after = page.groups.length > 0 ? null : page.next;
      } while (after);
    };
    const importMs = await timeMs(() => importPaths(store, [log]));
    const bytesBefore = storeBytes();
    const readingMs = await timeMs(() => firstHits(ABSENT));
    const indexMs = await timeMs(() =>
      resultOf(context, context.jobs.start(searchIndexJob, { share: 0.99 }, { label: 'Indexing' })),
    );
    const [absentMs, commonMs] = await interleaved(
      11,
      () => firstHits(ABSENT),
      () => firstHits('the'),
    );
    bench.figure('indexing without rests / import', indexMs / importMs, 'x');
    bench.figure('growth of the store by the index', (100 * (storeBytes() - bytesBefore)) / bytesBefore, '%');
    bench.figure('absent text, before indexing, once', readingMs, 'ms');
    bench.figure('absent text, indexed, median of 11', absentMs, 'ms');
    bench.figure('first 100 hits of a common word, median of 11', commonMs, 'ms');
    await context.close();
    store.close();
  },
};

export default suite;
