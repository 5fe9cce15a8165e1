import type { ReactNode } from 'react';
import type { Decision } from '../../shared/model/guard-history';
import { type Column, formatCount, SafeText, Table, Time } from '../ui';
import { OutcomeBadge } from './outcomes';

const COLUMNS: Column<Decision>[] = [
  {
    title: 'Step',
    align: 'end',
    width: 56,
    cell: ({ step }) => <span className="number">{formatCount(step)}</span>,
  },
  { title: 'Time', width: 84, cell: ({ time }) => <Time value={time} as="clock" /> },
  {
    title: 'Outcome',
    width: 112,
    cell: ({ outcome }) => outcome !== 'note' && <OutcomeBadge outcome={outcome} />,
  },
  {
    title: 'Why',
    cell: ({ sentence, outcome, count }) => (
      <span className={outcome === 'note' ? 'muted' : undefined}>
        <SafeText text={sentence} max={600} />
        {count > 1 && <span className="muted"> ({formatCount(count)} times in a row)</span>}
      </span>
    ),
  },
];

interface DecisionTableProps {
  decisions: Decision[];
  /** Marks the latest decision at this step. */
  step?: number | undefined;
  onPick(step: number): void;
}

export function DecisionTable({ decisions, step, onPick }: DecisionTableProps): ReactNode {
  return (
    <div className="guard-table">
      <Table
        label="Decisions, newest first"
        columns={COLUMNS}
        rows={decisions}
        rowKey={(_, index) => index}
        selectedKey={decisions.findIndex((decision) => decision.step === step)}
        onSelect={(decision) => onPick(decision.step)}
      />
    </div>
  );
}
