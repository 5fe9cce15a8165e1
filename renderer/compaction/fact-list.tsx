import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { ReportedFact } from '../../shared/model/loss-report';
import { useParam } from '../app/router';
import { Count, classes, SearchInput, Spacer, Tokens, useVisitState } from '../ui';
import { type Heading, type LossRow, lossRows } from './loss-rows';

interface FactList {
  rows: LossRow[];
  filter: string;
  setFilter(filter: string): void;
  toggle(heading: Heading): void;
}

/** Facts under their headings, as the person has filtered and folded them. */
export function useFactList(facts: readonly ReportedFact[]): FactList {
  const [typed, setFilter] = useParam('filter');
  const filter = typed ?? '';
  // Apart, so that a fold made earlier hides no match, and is back once the filter is cleared.
  const [wholeFolds, setWholeFolds] = useVisitState<Record<string, boolean>>('folds of facts', {});
  const [filteredFolds, setFilteredFolds] = useState<Record<string, boolean>>({});
  const [folds, setFolds] = filter.trim() ? [filteredFolds, setFilteredFolds] : [wholeFolds, setWholeFolds];
  return {
    rows: useMemo(() => lossRows(facts, filter, folds), [facts, filter, folds]),
    filter,
    setFilter(next) {
      setFilter(next || null);
      setFilteredFolds({});
    },
    toggle: ({ id, isOpen }) => setFolds({ ...folds, [id]: !isOpen }),
  };
}

export function FactFilter({ list }: { list: FactList }): ReactNode {
  return (
    <SearchInput className="loss-filter" label="Filter facts" value={list.filter} onChange={list.setFilter} />
  );
}

export function GroupHeading({
  title,
  count,
  tokens,
  isOpen,
  isNested,
  onToggle,
}: Heading & { onToggle(): void }): ReactNode {
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <button
      type="button"
      className={classes('row pickable loss-heading', isNested && 'loss-heading-nested')}
      aria-expanded={isOpen}
      onClick={onToggle}
    >
      <Chevron size={13} aria-hidden />
      {title}
      <Count value={count} />
      <Spacer />
      {tokens > 0 && (
        <span className="muted small loss-cost">
          <Tokens value={tokens} provenance="estimated" /> tokens to get back
        </span>
      )}
    </button>
  );
}
