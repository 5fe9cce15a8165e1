import { Pin, PinOff, Undo2 } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { Assessment, Proposal } from '../../shared/model/review';
import { useHotkeys } from '../app/hotkeys';
import {
  Badge,
  EmptyState,
  formatCount,
  IconButton,
  Meter,
  Notice,
  Problem,
  SafeText,
  Spacer,
  Tokens,
  Toolbar,
  toast,
} from '../ui';
import { whyNoSummary } from './no-summary';
import { type EditorHandle, SummaryEditor } from './summary-editor';
import type { SummaryEdit } from './use-summary-edit';

interface SummaryPaneProps {
  proposal: Proposal;
  edit: SummaryEdit;
  assessment: Assessment | undefined;
  pins: string[];
  isBusy: boolean;
  onPin(fact: string, pinned: boolean): void;
}

export function SummaryPane({
  proposal,
  edit,
  assessment,
  pins,
  isBusy,
  onPin,
}: SummaryPaneProps): ReactNode {
  const editor = useRef<EditorHandle>(null);
  const { summary, author, fallback, strategy, error, flushError, merged } = proposal;
  useHotkeys('Summary', [
    { keys: 'e', label: 'Edit (Esc leaves the editor)', run: () => editor.current?.focus() },
  ]);

  function pinSelection(): void {
    const fact = editor.current?.selectedText().trim();
    if (fact) onPin(fact, true);
    else toast('Select the words to pin in the summary first.');
  }

  return (
    <>
      <Toolbar className="wrap summary-toolbar">
        <h2>Summary</h2>
        {author && (
          <Badge className="truncate" tone={fallback ? 'warning' : 'neutral'} title="Who wrote the proposal">
            <SafeText text={fallback ? `${author} fallback` : author} max={24} />
          </Badge>
        )}
        {edit.isEdited && <Badge tone="accent">edited</Badge>}
        <Spacer />
        {assessment && <Sizes proposal={proposal} summaryTokens={assessment.summaryTokens} />}
        {summary !== null && (
          <span className="row toolbar-end summary-actions">
            <IconButton small icon={Pin} label="Pin the selected words" onClick={pinSelection} />
            <IconButton
              small
              icon={Undo2}
              label="Discard the edits"
              disabled={!edit.isEdited || isBusy}
              onClick={() => edit.setText(summary)}
            />
          </span>
        )}
      </Toolbar>
      {edit.saveError && (
        <Notice banner tone="warning">
          Your edit is kept in this browser, and will be saved as soon as it can be.{' '}
          <SafeText text={edit.saveError} max={400} />
        </Notice>
      )}
      <Problem banner tone="warning" text={flushError} max={400} />
      {merged && edit.isEdited && (
        <Notice banner>Your edits were merged in. A line that both sides changed appears twice.</Notice>
      )}
      {error && (
        <Notice banner tone="danger">
          No new summary came, so the earlier proposal stands. <SafeText text={error} max={400} />
        </Notice>
      )}
      <Problem banner text={assessment?.fault} />
      {summary === null ? (
        <EmptyState title={whyNoSummary(strategy)}>To keep a fact that would be lost, pin it.</EmptyState>
      ) : (
        <SummaryEditor ref={editor} text={edit.text} readOnly={isBusy} onChange={edit.setText} />
      )}
      {pins.length > 0 && (
        <ul className="pins" aria-label="Pinned facts">
          {pins.map((pin) => (
            <li key={pin} className="row">
              <Pin size={12} aria-hidden />
              <span
                className="truncate spacer small"
                title="Carried word for word through this and every later compaction"
              >
                <SafeText text={pin} max={300} />
              </span>
              <IconButton small icon={PinOff} label="Unpin" onClick={() => onPin(pin, false)} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Sizes({ proposal, summaryTokens }: { proposal: Proposal; summaryTokens: number }): ReactNode {
  const { keptTokens, targetTokens } = proposal;
  const after = keptTokens + summaryTokens;
  const hasTarget = !proposal.held;
  const isOver = hasTarget && after > targetTokens;
  return (
    <>
      <span className="small number" data-testid="review-sizes">
        <Tokens value={summaryTokens} provenance="estimated" /> <span className="muted">tokens · window</span>{' '}
        <span className={isOver ? 'over-target' : undefined}>
          <Tokens value={after} provenance="estimated" />
        </span>{' '}
        {hasTarget && (
          <span className="muted">
            {isOver ? 'is over its' : 'of'} {formatCount(targetTokens)} target
          </span>
        )}
      </span>
      {hasTarget && (
        <Meter
          label="The window afterwards, against its target"
          value={after}
          max={targetTokens}
          tone={isOver ? 'danger' : 'accent'}
          width={56}
        />
      )}
    </>
  );
}
