import { refreshAll } from '../../importers/stored/refresh';
import type { JobDefinition } from '../context';

export const REFRESH_LABEL = 'Reading stored logs again with the current importers';

export default {
  kind: 'refresh',
  run: (_, { store, signal, report }) => refreshAll(store, { signal, report }),
} satisfies JobDefinition<null, void>;
