import type { engineCalls } from '../../../shared/api/calls/engine';
import type { HandlersFor } from '../context';

export const engineHandlers: HandlersFor<typeof engineCalls> = {};
