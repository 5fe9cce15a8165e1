import { MemscopeError } from '../../shared/model/errors';
import type { Mix, ReplaySpec } from '../../shared/model/replay';
import type { Model } from '../engine/models/model';
import { storedModel } from '../engine/models/stored';
import { sessionMessages } from '../engine/tree/tree-messages';
import { SessionReader } from '../store/session-reader';
import type { Store } from '../store/store';
import type { Machine } from '../support/machine';
import type { ReplayLog } from './simulation';
import { syntheticMessages } from './synthetic';

export function syntheticLog(count: number, seed: number, mix: Mix): ReplayLog {
  return { count, messages: () => syntheticMessages(count, seed, mix), lineOf: () => null };
}

export function logFor({ source, seed }: ReplaySpec, store: Store): ReplayLog {
  if (source.type === 'synthetic') return syntheticLog(source.messages, seed, source.mix);
  const reader = new SessionReader(store, source.id);
  const steps = Array.from(sessionMessages(reader), (message) => message.step ?? 0);
  return {
    count: steps.length,
    messages: () => sessionMessages(reader),
    lineOf: (id) => (id < steps.length ? reader.readStep(steps[id] as number).line : null),
  };
}

/** Null unless the spec asks for the summary model of the user's settings. */
export function modelFor(spec: ReplaySpec, store: Store, machine: Machine): Model | null {
  if (spec.summarizer !== 'model') return null;
  const model = storedModel(store, machine, 'summary');
  if (!model)
    throw new MemscopeError(
      'bad-input',
      'No summary model is set up: choose one in Settings, or use another summarizer.',
    );
  return model;
}
