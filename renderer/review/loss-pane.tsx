import { CircleCheck, CornerLeftUp, Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { FACT_KIND_LABELS, NEED_LABELS } from '../../shared/model/loss';
import type { ReportedFact } from '../../shared/model/loss-report';
import type { NoteItem, NoteItemKind } from '../../shared/model/restore-note';
import type { Assessment, ReviewDetail } from '../../shared/model/review';
import { useHotkeys } from '../app/hotkeys';
import { hrefOf } from '../app/router';
import { FactFilter, GroupHeading, useFactList } from '../compaction/fact-list';
import { FactText, SavedBadge } from '../compaction/fact-row';
import type { Heading, LossRow } from '../compaction/loss-rows';
import {
  Button,
  EmptyState,
  formatCount,
  LinkButton,
  SafeText,
  Spacer,
  Toolbar,
  Tooltip,
  useVisitState,
  VirtualList,
  visibleText,
} from '../ui';
import type { Restorable } from './put-back';

interface FactActions {
  source: ReviewDetail['source'];
  /** Null where there is no summary to put it in. */
  onPutBack: ((fact: Restorable) => void) | null;
  onPin(fact: Restorable): void;
  onShow(step: number): void;
}

const NOTE_HEADING = 'note';
const ITEM_LABELS: Record<NoteItemKind, string> = {
  pin: 'Pin',
  rule: 'Standing rule',
  worked: 'What worked',
  failed: 'What failed',
  open: 'Open item',
  decision: 'Decision',
  environment: 'Finding',
  uncommitted: 'Not committed',
};

type Row = LossRow | { item: NoteItem };

/** What the restore note would give back stands above the facts. */
function noteRows(items: NoteItem[], filter: string, isOpen: boolean): Row[] {
  const shown = items.filter(({ text }) => text.toLowerCase().includes(filter.trim().toLowerCase()));
  if (shown.length === 0) return [];
  const heading = {
    id: NOTE_HEADING,
    title: 'Worth keeping, and not in the summary',
    count: shown.length,
    tokens: 0,
    isOpen,
    isNested: false,
  };
  return [heading, ...(isOpen ? shown.map((item) => ({ item })) : [])];
}

export function LossPane({ assessment, ...actions }: FactActions & { assessment: Assessment }): ReactNode {
  const { lost, restore, totals } = assessment;
  const list = useFactList(lost);
  const [isNoteOpen, setNoteOpen] = useVisitState('note is open', true);
  const rows = [...noteRows(restore, list.filter, isNoteOpen), ...list.rows];
  const toggle = (heading: Heading): void =>
    heading.id === NOTE_HEADING ? setNoteOpen(!isNoteOpen) : list.toggle(heading);
  // A position and not a fact, so that the next one is up as soon as this one has left the list.
  const [position, setPosition] = useVisitState('fact chosen', -1);
  const at = Math.min(position, rows.length - 1);
  const row = rows[at];
  const fact = entryOf(row);
  const isEmpty = lost.length === 0 && restore.length === 0;

  function move(by: number): void {
    const next = Math.max(0, Math.min(rows.length - 1, at + by));
    const step = entryOf(rows[next])?.sourceStep ?? null;
    setPosition(next);
    if (step !== null) actions.onShow(step);
  }
  useHotkeys('Lost facts', [
    { keys: 'j', label: 'Next', run: () => move(1) },
    { keys: 'k', label: 'Previous', run: () => move(-1) },
    { keys: 'o', label: 'Open or close the group', run: () => row && 'title' in row && toggle(row) },
    {
      keys: 'b',
      label: 'Put back',
      run: () => fact && !('cleared' in fact && fact.cleared) && actions.onPutBack?.(fact),
    },
    { keys: 'p', label: 'Pin', run: () => fact && actions.onPin(fact) },
  ]);

  return (
    <>
      <Toolbar>
        <h2 className="number">Lost facts</h2>
        <span className="muted small number truncate" role="status">
          {formatCount(lost.length)} lost · {formatCount(totals.fates.summarized)} summarized ·{' '}
          {formatCount(totals.fates.kept)} kept
        </span>
        <Spacer />
        <FactFilter list={list} />
      </Toolbar>
      {isEmpty && <EmptyState icon={CircleCheck} title="No fact that Memscope can find is lost" />}
      {!isEmpty && rows.length === 0 && <EmptyState title="No lost fact matches the filter" />}
      {rows.length > 0 && (
        <VirtualList label="Lost facts, most harmful first" rows={rows} rowHeight={46} activeIndex={at}>
          {(item, index) => (
            <div className="lost-row" aria-current={index === at || undefined}>
              {'fact' in item && <LostFact fact={item.fact} {...actions} />}
              {'item' in item && <NoteLine item={item.item} {...actions} />}
              {'title' in item && <GroupHeading {...item} onToggle={() => toggle(item)} />}
            </div>
          )}
        </VirtualList>
      )}
    </>
  );
}

function LostFact({
  fact,
  source,
  onPutBack,
  onPin,
  onShow,
}: FactActions & { fact: ReportedFact }): ReactNode {
  const { neededBecause, neededAtStep } = fact;
  return (
    <div className="fact">
      <div className="fact-body">
        <FactText fact={fact} />
        <span className="muted small">
          {FACT_KIND_LABELS[fact.kind]}
          {fact.failed && ' that failed'} at{' '}
          <LinkButton className="number" onClick={() => onShow(fact.sourceStep)}>
            step {fact.sourceStep}
          </LinkButton>
          {fact.cleared && ', output cleared'}
          {neededBecause && source && (
            <span className="fact-need">
              {' → '}
              {NEED_LABELS[neededBecause]} at{' '}
              <a href={hrefOf({ screen: 'session', sessionId: source.id, step: neededAtStep })}>
                step {neededAtStep} of the original
              </a>
            </span>
          )}
        </span>
      </div>
      <SavedBadge fact={fact} />
      <RestoreButtons entry={fact} onPutBack={fact.cleared ? null : onPutBack} onPin={onPin} />
    </div>
  );
}

function NoteLine({ item, onShow, ...actions }: FactActions & { item: NoteItem }): ReactNode {
  const { kind, text, sourceStep } = item;
  return (
    <div className="fact">
      <div className="fact-body">
        <span className="fact-text" title={visibleText(text)}>
          <SafeText text={text} />
        </span>
        <span className="muted small">
          {ITEM_LABELS[kind]}
          {sourceStep !== null && (
            <>
              {' at '}
              <LinkButton className="number" onClick={() => onShow(sourceStep)}>
                step {sourceStep}
              </LinkButton>
            </>
          )}
        </span>
      </div>
      <RestoreButtons entry={item} {...actions} />
    </div>
  );
}

function RestoreButtons({
  entry,
  onPutBack,
  onPin,
}: Pick<FactActions, 'onPutBack' | 'onPin'> & { entry: Restorable }): ReactNode {
  return (
    <>
      {onPutBack && (
        <Tooltip content="Add it to the summary" keys="b">
          <Button small icon={CornerLeftUp} onClick={() => onPutBack(entry)}>
            Put back
          </Button>
        </Tooltip>
      )}
      <Tooltip content="Keep it word for word through this and every later compaction" keys="p">
        <Button small icon={Pin} onClick={() => onPin(entry)}>
          Pin
        </Button>
      </Tooltip>
    </>
  );
}

function entryOf(row: Row | undefined): ReportedFact | NoteItem | null {
  if (!row || 'title' in row) return null;
  return 'fact' in row ? row.fact : row.item;
}
