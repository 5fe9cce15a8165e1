import type { lossCalls } from '../../../shared/api/calls/loss';
import type { HandlersFor } from '../context';

export const lossHandlers: HandlersFor<typeof lossCalls> = {};
