import type { DerivedKind } from '../../../shared/model/deletion';
import { eraseSession } from '../../store/erase-session';
import type { JobDefinition } from '../context';
import { finishErasing } from '../erasing';

/** Once the rows are deleted there is no way back, so a cancel waits for the wipe. */
export default {
  kind: 'delete',
  async run({ id, alsoDelete }, { store, report }) {
    eraseSession(store, id, alsoDelete);
    report({ done: 0, total: null, detail: 'Erasing its text from the store' });
    await finishErasing(store);
  },
} satisfies JobDefinition<{ id: string; alsoDelete: DerivedKind[] }, void>;
