import type { ChainBridged } from '../../../../shared/model/events';
import type { StepInfo } from '../../../../shared/model/step';
import { recordedSizeAfter, windowTokens } from '../measures';
import { type Observation, type Rule, type RuleInput, tokens } from '../rule';

/** The trigger is only known to lie at or below the size at which a compaction ran. */
const NEAR_INFERRED_TRIGGER = 0.9;

function observation(step: number, overhead: number, trigger: string): Observation {
  return {
    severity: 'warning',
    step,
    message: `The system prompt, tools and other fixed content take about ${tokens(overhead)}, which leaves no room below the trigger.`,
    evidence: [{ text: trigger }],
  };
}

function atFirstCall(input: RuleInput): Observation | null {
  const { reader, steps } = input;
  const { triggerTokens } = reader.session;
  const first = firstCalled(steps);
  if (!first?.call || triggerTokens === null) return null;
  // What a log lacks of its conversation would pass for overhead.
  if (reader.events<ChainBridged>(['chain-bridged']).some(({ at }) => at === 'start')) return null;
  const window = first.step === 0 ? [] : reader.window(first.step - 1);
  const overhead = first.call.contextTokens - windowTokens(input, window, ({ kind }) => kind !== 'system');
  return overhead >= triggerTokens
    ? observation(first.step, overhead, `The trigger is ${tokens(triggerTokens)}`)
    : null;
}

function afterCompaction(input: RuleInput): Observation | null {
  const { triggerTokens } = input.reader.session;
  for (const compaction of input.compactions) {
    const { step, kind, trigger, tokensBefore, recordedTokensBefore } = compaction;
    if (kind !== 'summary') continue;
    const ranAt = trigger === 'auto' ? (recordedTokensBefore ?? tokensBefore) : null;
    const threshold = triggerTokens ?? (ranAt === null ? Infinity : ranAt * NEAR_INFERRED_TRIGGER);
    const window = input.reader.window(step);
    const size = recordedSizeAfter(input, compaction) ?? windowTokens(input, window);
    const overhead = size - windowTokens(input, window, (block) => block.kind !== 'system');
    if (overhead < threshold) continue;
    const known = triggerTokens !== null;
    return observation(
      step,
      overhead,
      known ? `The trigger is ${tokens(threshold)}` : `The agent compacted at ${tokens(ranAt ?? 0)}`,
    );
  }
  return null;
}

function firstCalled(steps: Iterable<StepInfo>): StepInfo | undefined {
  for (const step of steps) if (step.call) return step;
  return undefined;
}

export default {
  name: 'overhead-over-trigger',
  title: 'Fixed overhead fills the window',
  explanation:
    'No compaction can remove the system prompt or the tool schemas, so the agent will compact again and again without getting under its trigger. Load fewer tools, shorten the prompt, or raise the trigger.',
  check(input) {
    const found = atFirstCall(input) ?? afterCompaction(input);
    return found ? [found] : [];
  },
} satisfies Rule;
