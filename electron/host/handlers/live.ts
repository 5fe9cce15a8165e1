import type { liveCalls } from '../../../shared/api/calls/live';
import type { HandlersFor } from '../context';

export const liveHandlers: HandlersFor<typeof liveCalls> = {};
