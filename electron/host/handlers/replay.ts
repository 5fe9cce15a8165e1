import type { replayCalls } from '../../../shared/api/calls/replay';
import type { HandlersFor } from '../context';

export const replayHandlers: HandlersFor<typeof replayCalls> = {};
