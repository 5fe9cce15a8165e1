import { ArrowRight, ChevronLeft, ChevronRight, Scissors } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Compaction, sideSizes } from '../../shared/model/compaction';
import { useCall } from '../app/calls';
import type { SessionProps } from '../app/feature';
import { setStep, useParam } from '../app/router';
import { compactionName } from '../session/compaction-name';
import { sharesSizesWithNext } from '../session/cursor';
import { useStepBeingRead } from '../session/reader';
import {
  EmptyState,
  formatCount,
  IconButton,
  Loaded,
  Segmented,
  Spacer,
  Split,
  Tokens,
  Toolbar,
} from '../ui';
import { BeforeAfter } from './before-after';
import { compactionAtCursor } from './current';
import { DiagnosisPane } from './diagnosis-pane';
import { SummaryDiff, SummaryView } from './summary-view';

const VIEWS = [
  { value: 'summary', label: 'Summary' },
  { value: 'window', label: 'Before and after' },
  { value: 'diff', label: 'Diff', title: 'Against the previous summary' },
] as const;

export function CompactionTab(props: SessionProps): ReactNode {
  const { session, overview } = props;
  // The first compaction replaces only the empty state.
  const step = useStepBeingRead(props, overview.compactions.length > 1);
  const compaction = compactionAtCursor(overview.compactions, step);
  if (!compaction) {
    return (
      <EmptyState icon={Scissors} title="This session has no compaction">
        When one runs, this tab says whether it hurt, and what to give back to the agent.
      </EmptyState>
    );
  }
  return (
    <>
      <CompactionBar compaction={compaction} all={overview.compactions} />
      <Split id="diagnosis" initial="64%" min={320}>
        <Losses id={session.id} compaction={compaction} />
        <Windows id={session.id} compaction={compaction} />
      </Split>
    </>
  );
}

interface PaneProps {
  id: string;
  compaction: Compaction;
}

/** What stands beside the diagnosis: at first the summary, where there is one to read. */
function useSide({ summaryState }: Compaction): [string, (side: string) => void] {
  const [side, setSide] = useParam('side');
  return [side ?? (summaryState === 'readable' ? 'summary' : 'window'), setSide];
}

function CompactionBar({ compaction, all }: { compaction: Compaction; all: Compaction[] }): ReactNode {
  const at = all.indexOf(compaction);
  const [previous, next] = [all[at - 1], all[at + 1]];
  const [view, setView] = useSide(compaction);
  const [before, after] = sideSizes(compaction);
  return (
    <Toolbar>
      <span className="row compaction-pager">
        <IconButton
          small
          icon={ChevronLeft}
          label="Earlier compaction"
          disabled={!previous}
          onClick={() => previous && setStep(previous.step)}
        />
        <span className="number muted">
          {at + 1} of {all.length}
        </span>
        <IconButton
          small
          icon={ChevronRight}
          label="Later compaction"
          disabled={!next}
          onClick={() => next && setStep(next.step)}
        />
      </span>
      <h2 className="truncate">{compactionName(compaction)}</h2>
      <span className="muted number truncate compaction-place">
        step {compaction.step}
        {compaction.line !== null && `, line ${formatCount(compaction.line)}`}
      </span>
      {!sharesSizesWithNext(all, compaction) && (
        <span className="row compaction-sizes">
          <span className="muted">Context</span>
          <Tokens {...before} />
          <ArrowRight size={13} className="muted" aria-label="to" />
          <Tokens {...after} />
        </span>
      )}
      <Spacer />
      <Segmented label="What to show beside the diagnosis" value={view} options={VIEWS} onChange={setView} />
    </Toolbar>
  );
}

function Losses({ id, compaction }: PaneProps): ReactNode {
  const query = useCall('loss.report', { id, step: compaction.step }, { keepPrevious: false });
  return (
    <Loaded query={query}>
      {({ compactions }) => compactions.map((loss) => <DiagnosisPane key={loss.step} loss={loss} />)}
    </Loaded>
  );
}

function Windows({ id, compaction }: PaneProps): ReactNode {
  const [view] = useSide(compaction);
  const query = useCall('loss.breakdown', { id, step: compaction.step }, { keepPrevious: false });
  return (
    <Loaded query={query}>
      {(breakdown) => {
        if (view === 'summary') return <SummaryView breakdown={breakdown} compaction={compaction} />;
        if (view === 'diff') return <SummaryDiff breakdown={breakdown} compaction={compaction} />;
        return <BeforeAfter key={compaction.step} breakdown={breakdown} />;
      }}
    </Loaded>
  );
}
