import type { modelsCalls } from '../../../shared/api/calls/models';
import type { HandlersFor } from '../context';

export const modelsHandlers: HandlersFor<typeof modelsCalls> = {};
