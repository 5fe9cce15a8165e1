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
      if (at !== 'message') continue;
      // The event is written just before the record's own step, if it has one.
      const own = steps.get(step + 1)?.line === line ? step + 1 : step;
      yield {
        severity: 'warning',
        step: own,
        line,
        message: 'A record names a parent that is not in the log.',
        evidence: [{ text: `Missing parent: ${oneLine(missingParent, 100)}` }],
      };
    }
  },
} satisfies Rule;
