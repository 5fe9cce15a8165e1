import type { memoryCalls } from '../../../shared/api/calls/memory';
import type { HandlersFor } from '../context';

export const memoryHandlers: HandlersFor<typeof memoryCalls> = {};
