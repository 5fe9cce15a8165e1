import type { ChainBridged } from '../../../../shared/model/events';
import { oneLine } from '../../../support/text';
import type { Rule } from '../rule';

export default {
  name: 'broken-chain',
  title: 'Broken parent chain',
  explanation:
    'Memscope joined the record to the one before it. An agent that resumes this session follows the chain instead, and may lose everything before the break.',
  *check({ reader, steps }) {
    for (const { at, step, line, missingParent } of reader.events<ChainBridged>(['chain-bridged'])) {
      if (at !== 'message' && at !== 'compaction') continue;
      // The event is written just before the record's own step, if it has one.
      const own = steps.get(step + 1)?.line === line ? step + 1 : step;
      yield {
        // Agents never follow a compaction's back link, and ordinary logs often leave it dangling.
        severity: at === 'message' ? 'warning' : 'info',
        step: own,
        line,
        message:
          at === 'message'
            ? 'A record names a parent that is not in the log.'
            : 'A compaction links back to a record that is not in the log. This is common, and harmless to the agent.',
        evidence: [{ text: `Missing parent: ${oneLine(missingParent, 100)}` }],
      };
    }
  },
} satisfies Rule;
