import type { ReactNode } from 'react';
import type { ViewFrame } from '../../../shared/api/calls/tree';
import { childrenOf, type Merge, nameOf } from '../../../shared/model/tree';
import { type Column, formatCount, formatPercent, Meter, plural, Section, Table } from '../../ui';

const MOST_MERGES_LISTED = 500;
const DUE = new Intl.NumberFormat('en-US', { maximumFractionDigits: 3 });

const COLUMNS: Column<Merge>[] = [
  { title: 'Pair', cell: (merge) => <span className="mono">{childrenOf(merge).map(nameOf).join(' ')}</span> },
  { title: 'Into', cell: (merge) => <span className="mono">{nameOf(merge)}</span> },
  { title: 'Due', align: 'end', cell: (merge) => DUE.format(merge.due) },
];

export function CachedPrefix({ frame: { prefix } }: { frame: ViewFrame }): ReactNode {
  const broke = prefix.lines < prefix.previousLines;
  const share = prefix.previousBytes === 0 ? 1 : prefix.bytes / prefix.previousBytes;
  return (
    <Section title="Cached prefix" aside={<span className="number small">{formatPercent(share)} kept</span>}>
      <Meter
        label="Share of the previous view that stays cached"
        value={share}
        max={1}
        tone={broke ? 'warning' : 'success'}
      />
      <p className="muted small">
        {broke
          ? `Broke at line ${formatCount(prefix.lines + 1)} of ${formatCount(prefix.previousLines)}, after ${plural(prefix.bytes, 'byte')}.`
          : 'Intact: the view only gained a line at its end.'}
      </p>
    </Section>
  );
}

export function Batch({ frame, onShow }: { frame: ViewFrame; onShow(name: string): void }): ReactNode {
  const { batch, size, open } = frame;
  const stillOpen = open && ' The batch stays open, as no more pairs have a built parent.';
  if (!batch) {
    return (
      <Section title="Batch">
        <p className="muted small">Nothing merged at this step.{stillOpen}</p>
      </Section>
    );
  }
  const { merges, sizeBefore } = batch;
  return (
    <Section title="Batch">
      <p className="muted small">
        {plural(merges.length, 'pair')} merged, from {formatCount(sizeBefore)} to {formatCount(size)}.
        {stillOpen}
        {merges.length > MOST_MERGES_LISTED && ` The first ${MOST_MERGES_LISTED} are listed.`}
      </p>
      <Table
        label="Merges, in order"
        columns={COLUMNS}
        rows={merges.slice(0, MOST_MERGES_LISTED)}
        rowKey={nameOf}
        onSelect={(merge) => onShow(nameOf(merge))}
      />
    </Section>
  );
}
