import type { jobCalls } from '../../../shared/api/calls/host';
import type { HandlersFor } from '../context';

export const jobHandlers: HandlersFor<typeof jobCalls> = {
  'jobs.list': (_, { jobs }) => jobs.list(),
  'jobs.cancel': ({ id }, { jobs }) => jobs.cancel(id),
};
