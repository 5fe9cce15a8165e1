import { ArrowDownToLine, ArrowUpToLine, Scissors } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { Review } from '../../shared/model/review';
import { useHotkeys } from '../app/hotkeys';
import { StepRow } from '../session/transcript/step-row';
import { classes, IconButton, Spacer, Tokens, Toolbar, VirtualList } from '../ui';
import { type SourceRow, sourceRows } from './source-rows';
import type { Tail } from './use-tail';

interface SourcePaneProps {
  review: Review;
  tail: Tail;
  isBusy: boolean;
  /** The step that is marked and scrolled to. */
  shownStep: number | null;
  onShow(step: number): void;
}

export function SourcePane({ review, tail, isBusy, shownStep, onShow }: SourcePaneProps): ReactNode {
  const { proposal, sessionId } = review;
  const { tailChoices } = proposal;
  const rows = useMemo(() => sourceRows(proposal), [proposal]);
  const tailFrom = tail.from;

  function want(step: number | undefined): void {
    if (step === undefined || isBusy) return;
    tail.move(step);
    onShow(step);
  }
  const at = tailFrom === null ? -1 : tailChoices.indexOf(tailFrom);
  const [earlier, later] = at < 0 ? [] : [tailChoices[at - 1], tailChoices[at + 1]];
  useHotkeys('Kept tail', [
    { keys: '[', label: 'Keep more', run: () => want(earlier) },
    { keys: ']', label: 'Keep less', run: () => want(later) },
  ]);

  const destinyOfGone = rows.find(({ destiny }) => destiny !== 'kept')?.destiny ?? 'summarized';
  const focusStep = shownStep ?? proposal.tailFrom;
  return (
    <>
      <Toolbar>
        <h2>Source</h2>
        <span className={`small disposition disposition-${destinyOfGone}`}>
          {destinyOfGone} <Tokens value={proposal.removedTokens} provenance="estimated" compact />
        </span>
        <span className="small disposition disposition-kept">
          kept <Tokens value={proposal.keptTokens} provenance="estimated" compact />
        </span>
        <Spacer />
        {tailFrom !== null && (
          <>
            <span className="muted small number">Tail from step {tailFrom}</span>
            <IconButton
              small
              icon={ArrowUpToLine}
              label="Keep more"
              keys="["
              disabled={isBusy || earlier === undefined}
              onClick={() => want(earlier)}
            />
            <IconButton
              small
              icon={ArrowDownToLine}
              label="Keep less"
              keys="]"
              disabled={isBusy || later === undefined}
              onClick={() => want(later)}
            />
          </>
        )}
      </Toolbar>
      <VirtualList
        label="The window to be compacted"
        rows={rows}
        rowHeight={44}
        activeIndex={rows.findIndex(({ step }) => step === focusStep)}
        align="center"
      >
        {(row) => (
          <Row
            row={row}
            sessionId={sessionId}
            startsTail={row.isSeam && row.step === tailFrom}
            isShown={row.step === shownStep && row.step !== tailFrom}
            onShow={onShow}
            onKeep={want}
          />
        )}
      </VirtualList>
    </>
  );
}

interface RowProps {
  row: SourceRow;
  sessionId: string;
  startsTail: boolean;
  isShown: boolean;
  onShow(step: number): void;
  onKeep(step: number): void;
}

function Row({
  row: { destiny, isSeam, ...item },
  sessionId,
  startsTail,
  isShown,
  onShow,
  onKeep,
}: RowProps): ReactNode {
  return (
    <>
      {startsTail && (
        <div className="row small tail-boundary">
          <Scissors size={13} aria-hidden />
          Kept word for word from here
        </div>
      )}
      <div className={classes('source-row', `disposition-${destiny}`)}>
        <span className="visually-hidden">{destiny}</span>
        <StepRow
          {...item}
          sessionId={sessionId}
          standing="present"
          isSelected={isShown}
          compaction={undefined}
          onSelect={onShow}
        />
        {isSeam && !startsTail && (
          <IconButton
            small
            className="source-row-keep"
            icon={Scissors}
            label={`Keep from step ${item.step}`}
            tabIndex={-1}
            onClick={() => onKeep(item.step)}
          />
        )}
      </div>
    </>
  );
}
