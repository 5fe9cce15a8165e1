import type { shareCalls } from '../../../shared/api/calls/share';
import type { HandlersFor } from '../context';

export const shareHandlers: HandlersFor<typeof shareCalls> = {};
