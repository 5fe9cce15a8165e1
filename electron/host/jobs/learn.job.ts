import type { LearnResult } from '../../../shared/model/procedures';
import { storedHelpers } from '../../memory/helpers';
import { learn } from '../../memory/procedures/learn';
import { loadTrajectory, type TrajectorySource } from '../../memory/procedures/sources';
import type { JobDefinition } from '../context';

export default {
  kind: 'learn',
  async run({ requestId, ...source }, { store, machine, signal, report }) {
    const load = (): ReturnType<typeof loadTrajectory> => loadTrajectory(store, source, signal);
    return learn(await storedHelpers(store, machine), { requestId, load, signal, report });
  },
} satisfies JobDefinition<TrajectorySource & { requestId: string }, LearnResult>;
