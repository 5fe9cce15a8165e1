import type { SessionEnded } from '../../../../shared/model/events';
import type { Rule } from '../rule';

export default {
  name: 'missing-continuation',
  title: 'No continuation',
  explanation:
    'A compaction closed this session, and the session that should go on from its summary was never made. The agent has nowhere to write, and resuming starts from the uncompacted history or from nothing.',
  *check({ reader }) {
    const end = reader.events<SessionEnded>(['session-ended']).at(-1);
    if (!end?.byCompaction || reader.events(['session-rotated']).length > 0) return;
    yield {
      severity: end.childrenMayBeElsewhere ? 'warning' : 'error',
      step: end.step,
      message: end.childrenMayBeElsewhere
        ? 'A compaction ended this session, and this export holds no continuation of it.'
        : 'A compaction ended this session, and it has no continuation.',
    };
  },
} satisfies Rule;
