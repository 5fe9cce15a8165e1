import type { searchCalls } from '../../../shared/api/calls/search';
import type { HandlersFor } from '../context';

export const searchHandlers: HandlersFor<typeof searchCalls> = {};
