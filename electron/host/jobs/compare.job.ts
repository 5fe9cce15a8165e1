import type { CompareOptions, Comparison } from '../../../shared/model/compare';
import { comparePolicies } from '../../replay/compare/compare';
import type { Entrant } from '../../replay/compare/entrants';
import { SessionReader } from '../../store/session-reader';
import { collectGarbageSooner } from '../../support/heap';
import type { JobDefinition } from '../context';

export default {
  kind: 'compare',
  async run({ id, ...options }, context) {
    collectGarbageSooner();
    return comparePolicies(new SessionReader(context.store, id), options, context);
  },
} satisfies JobDefinition<CompareOptions & { id: string; entrants?: Entrant[] }, Comparison>;
