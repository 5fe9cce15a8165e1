import { SessionReader } from '../../store/session-reader';
import { reconstructTree } from '../../summary-tree/reconstruct';
import type { JobDefinition } from '../context';

export default {
  kind: 'reconstruct-tree',
  async run({ id }, { store, signal, report }) {
    const reader = new SessionReader(store, id);
    await reconstructTree(reader, signal, (done) => report({ done, total: reader.session.steps }));
  },
} satisfies JobDefinition<{ id: string }, void>;
