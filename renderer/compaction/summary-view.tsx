import { diffLines } from 'diff';
import { type ReactNode, useMemo } from 'react';
import type { Compaction, SummaryState } from '../../shared/model/compaction';
import type { CompactionBreakdown } from '../../shared/model/loss';
import {
  CopyButton,
  classes,
  EmptyState,
  Markdown,
  plural,
  SafeText,
  ScrollArea,
  Spacer,
  Toolbar,
} from '../ui';
import { StepLink } from './step-link';

const DIFF_TIMEOUT_MS = 300;
const WITHOUT_TEXT: Record<SummaryState, string> = {
  readable: 'The summary is empty',
  encrypted: 'The summary is encrypted',
  missing: 'The summary is not in the log',
  none: 'This compaction writes no summary',
};

interface SummaryProps {
  breakdown: CompactionBreakdown;
  compaction: Compaction;
}

export function SummaryView({ breakdown: { summary }, compaction }: SummaryProps): ReactNode {
  if (!summary) return <EmptyState title={WITHOUT_TEXT[compaction.summaryState]} />;
  return (
    <>
      <Toolbar>
        <span className="muted small">{plural(summary.length, 'character')}</span>
        <Spacer />
        <CopyButton text={summary} label="Copy the summary" />
      </Toolbar>
      <ScrollArea label="Summary" className="padded">
        <Markdown text={summary} />
      </ScrollArea>
    </>
  );
}

export function SummaryDiff({
  breakdown: { summary, previousSummary },
  compaction,
}: SummaryProps): ReactNode {
  if (summary === null) return <EmptyState title={WITHOUT_TEXT[compaction.summaryState]} />;
  if (!previousSummary) return <EmptyState title="There is no earlier summary to compare with" />;
  return <Changes from={previousSummary.text} fromStep={previousSummary.step} to={summary} />;
}

function Changes({ from, fromStep, to }: { from: string; fromStep: number; to: string }): ReactNode {
  const changes = useMemo(() => diffLines(`${from}\n`, `${to}\n`, { timeout: DIFF_TIMEOUT_MS }), [from, to]);
  if (!changes) return <EmptyState title="The two summaries are too different to compare" />;
  const lines = (side: 'added' | 'removed'): number =>
    changes.reduce((sum, change) => sum + (change[side] ? change.count : 0), 0);
  return (
    <>
      <Toolbar className="small">
        <span>
          Against the summary at <StepLink step={fromStep} />
        </span>
        <Spacer />
        <span className="muted number">
          {plural(lines('added'), 'line')} added, {lines('removed')} removed
        </span>
      </Toolbar>
      <ScrollArea label="Changes to the summary">
        {changes.map(({ value, added, removed }, index) => {
          const Tag = added ? 'ins' : removed ? 'del' : 'div';
          return (
            <Tag
              // biome-ignore lint/suspicious/noArrayIndexKey: a change has no identity but its place
              key={index}
              className={classes(
                'pre mono summary-change',
                added && 'tone-success',
                removed && 'tone-danger',
              )}
            >
              <SafeText text={value} />
            </Tag>
          );
        })}
      </ScrollArea>
    </>
  );
}
