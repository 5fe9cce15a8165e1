import { ArrowDownToLine, ChevronsDownUp, ChevronsUpDown, TextSearch } from 'lucide-react';
import { type ReactNode, useCallback, useMemo, useState } from 'react';
import { presenceIn } from '../../../shared/model/window';
import type { WindowReport } from '../../../shared/model/window-report';
import { useHotkeys } from '../../app/hotkeys';
import { setStep, useParam, useRoute } from '../../app/router';
import { Button, EmptyState, IconButton, Loaded, plural, Segmented, Tokens, Toolbar } from '../../ui';
import { compactionAt, sharesSizesWithNext } from '../cursor';
import { FindBar } from '../find/find-bar';
import { useHighlights } from '../find/highlights';
import { FIND_PARAM, openFind } from '../find/state';
import { type Find, useFind } from '../find/use-find';
import { useReader } from '../reader';
import { selectStep, type TranscriptTabProps } from '../selection';
import { useArrivedStep } from '../step-pages';
import { setAllOpen, toggleStep, useFolds } from './folds';
import { LongList } from './long-list';
import { type Rows, rowsOf } from './rows';
import { type Standing, StepRow } from './step-row';

const MODES = [
  { value: 'everything', label: 'Everything' },
  { value: 'window', label: 'What the model saw' },
] as const;

export function Transcript(props: TranscriptTabProps): ReactNode {
  const { session, window, selected } = props;
  const [view, setView] = useParam('view');
  const isWindow = view === 'window';
  const find = useFind(props, isWindow);
  const isFinding = useParam(FIND_PARAM)[0] !== null;
  const allOpen = useFolds((folds) => folds.allOpen);
  const [endRequests, setEndRequests] = useState(0);
  const followEnd = (): void => {
    setStep(null);
    setEndRequests(endRequests + 1);
  };
  useHotkeys('Transcript', [
    { keys: 'v', label: 'Everything, or what the model saw', run: () => setView(isWindow ? null : 'window') },
    { keys: 'Enter', label: 'Open or close the selected step', run: () => toggleStep(session.id, selected) },
    { keys: 'e', label: 'Open or close all', run: () => setAllOpen(!allOpen) },
    { keys: 'End', label: 'Scroll to the end', run: followEnd },
  ]);
  return (
    <>
      <Toolbar className="wrap">
        <Segmented
          label="What the transcript shows"
          value={isWindow ? 'window' : 'everything'}
          options={MODES}
          onChange={(mode) => setView(mode === 'window' ? mode : null)}
        />
        {isFinding ? (
          <FindBar find={find} isWindow={isWindow} />
        ) : (
          window.data && <WindowCaption view={window.data} />
        )}
        <span className="row toolbar-end transcript-actions">
          {!isFinding && (
            <IconButton icon={TextSearch} label="Find in this session" keys="mod+f" onClick={openFind} />
          )}
          <IconButton
            icon={allOpen ? ChevronsDownUp : ChevronsUpDown}
            label={allOpen ? 'Close all' : 'Open all'}
            keys="e"
            onClick={() => setAllOpen(!allOpen)}
          />
          <IconButton icon={ArrowDownToLine} label="Follow the end" keys="End" onClick={followEnd} />
        </span>
      </Toolbar>
      <Loaded query={window}>
        {(data) => (
          <StepList
            key={view}
            {...props}
            view={data}
            isWindow={isWindow}
            endRequests={endRequests}
            find={find}
          />
        )}
      </Loaded>
    </>
  );
}

function WindowCaption({ view }: { view: WindowReport }): ReactNode {
  return (
    <span className="muted small truncate window-caption">
      In the window after step {view.step}: {plural(rowsOf(view.entries).count, 'message')},{' '}
      <Tokens value={view.totalTokens} provenance="estimated" compact /> tokens
    </span>
  );
}

const noteAway = (isAway: boolean): void => useReader.setState({ isAway });

function standingOf(step: number, view: WindowReport): Standing {
  return step > view.step ? 'later' : presenceIn(view.entries, step);
}

type StepListProps = TranscriptTabProps & {
  view: WindowReport;
  isWindow: boolean;
  endRequests: number;
  find: Find;
};

function StepList({
  session,
  overview,
  step,
  selected,
  view,
  isWindow,
  endRequests,
  find,
}: StepListProps): ReactNode {
  const entries = isWindow ? view.entries : null;
  const rows: Rows = useMemo(
    () => rowsOf(entries ?? [{ from: 0, to: session.steps - 1 }]),
    [entries, session.steps],
  );
  const keyOf = useCallback((index: number) => Object.values(rows.at(index)).join(':'), [rows]);
  const following = useRoute((route) => route.step === null && route.selection === null);
  const stoppedAt = useReader((reader) => reader.stoppedAt);
  const isUnplaced = useRoute((route) => [null, stoppedAt].includes(route.step) && route.selection === null);
  const isPicked = selected !== step;
  const arrived = useArrivedStep(session.id, isWindow && !isPicked ? view.step : selected, session.steps);
  const found = rows.indexOf(arrived);
  const match = useHighlights(find);
  if (rows.count === 0) {
    return (
      <EmptyState
        title="The window is empty"
        action={<Button onClick={() => setStep(null)}>Go to the end</Button>}
      >
        Nothing in the log up to this step was sent to the model.
      </EmptyState>
    );
  }
  return (
    <LongList
      label="Transcript"
      count={rows.count}
      keyOf={keyOf}
      idOf={(index) => rows.at(index).step}
      indexOf={rows.indexOf}
      onAway={noteAway}
      revealIndex={found < 0 && !isPicked ? rows.count - 1 : found}
      revealToken={isUnplaced ? `end ${endRequests}` : `${arrived} ${find.moves}`}
      revealRange={match}
      following={following}
    >
      {(index) => {
        const item = rows.at(index);
        const compaction = compactionAt(overview.compactions, item.step);
        return (
          <StepRow
            {...item}
            sessionId={session.id}
            standing={isWindow ? 'present' : standingOf(item.step, view)}
            isSelected={item.step === selected}
            compaction={compaction}
            hidesSizes={compaction && sharesSizesWithNext(overview.compactions, compaction)}
            onSelect={isWindow ? selectStep : setStep}
          />
        );
      }}
    </LongList>
  );
}
