import type { treeCalls } from '../../../shared/api/calls/tree';
import type { HandlersFor } from '../context';

export const treeHandlers: HandlersFor<typeof treeCalls> = {};
