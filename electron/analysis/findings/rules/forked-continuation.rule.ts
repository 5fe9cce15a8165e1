import type { GuardEvent } from '../../../../shared/model/guards';
import type { Rule } from '../rule';

type Rotated = Extract<GuardEvent, { type: 'session-rotated' }>;

export default {
  name: 'forked-continuation',
  title: 'Two continuations',
  explanation:
    'Two compactions ran on this session at once, and each started a session of its own. The agent follows one of them, and loses whatever is said in the other. A lock should have let only one run.',
  *check({ reader }) {
    const rotations = reader.events<Rotated>(['session-rotated']);
    const children = new Set(rotations.map(({ childId }) => childId));
    const last = rotations.at(-1);
    if (!last || children.size < 2) return;
    yield {
      severity: 'error',
      step: last.step,
      message: `This session has ${children.size} continuations, where a compaction should leave one.`,
      evidence: [...children].map((id) => ({ text: `Continued in ${id}` })),
    };
  },
} satisfies Rule;
