import { messageOf } from '../../shared/model/errors';
import type { ModelCalls } from '../../shared/model/replay';
import type { Model } from '../models/model';

/** A policy carries on when its model fails, so only this count shows a run in which none answered. */
export function countedModel(model: Model): Model & { calls: ModelCalls } {
  const calls: ModelCalls = { made: 0, failed: 0, lastError: null };
  return {
    ...model,
    calls,
    async complete(request) {
      try {
        return await model.complete(request);
      } catch (error) {
        calls.failed++;
        calls.lastError = messageOf(error);
        throw error;
      } finally {
        calls.made++;
      }
    },
  };
}
