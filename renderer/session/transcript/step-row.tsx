import { History, Pin, Scissors, Workflow } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { BlockPreview, StepPreview } from '../../../shared/api/calls/session';
import { type Compaction, sideSizes } from '../../../shared/model/compaction';
import { isLeftOut, LEFT_OUT_TEXT } from '../../../shared/model/incident';
import type { WindowItem } from '../../../shared/model/window';
import { useCall } from '../../app/calls';
import { sessionHref } from '../../app/router';
import { pinStep } from '../../pins/pinning';
import { Badge, classes, PlainIconButton, Tokens } from '../../ui';
import { compactionName } from '../compaction-name';
import { explain } from '../selection';
import { pageOf } from '../step-pages';
import { BlockView } from './block-view';
import { StubView } from './stub-view';

/** Where a step stands to the cursor's window. */
export type Standing = 'present' | 'pruned' | 'absent' | 'later';

interface StepRowProps extends WindowItem {
  sessionId: string;
  standing: Standing;
  isSelected: boolean;
  compaction: Compaction | undefined;
  /** The compaction's sizes are shown with the next one. */
  hidesSizes?: boolean;
  onSelect(step: number): void;
}

const STANDING_NOTES: Record<Standing, string> = {
  present: 'in the window',
  pruned: 'pruned: the model sees a stub',
  absent: 'not in the window',
  later: 'after the cursor',
};

export const StepRow = memo(function StepRow(props: StepRowProps): ReactNode {
  const { sessionId, step, standing, isSelected, compaction, onSelect } = props;
  const request = pageOf(sessionId, step);
  const page = useCall('session.steps', request, { keepPrevious: false });
  const preview = page.data?.[step - request.fromStep];
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the arrow keys select steps
    <article
      className={classes('step', `step-${standing}`, !preview && 'step-loading')}
      aria-label={`Step ${step}, ${STANDING_NOTES[standing]}`}
      data-step={step}
      aria-current={isSelected || undefined}
      onClick={(event) => {
        const isControl = (event.target as Element).closest('button, a') !== null;
        if (!isControl && getSelection()?.isCollapsed !== false) onSelect(step);
      }}
    >
      <span className="step-number number" title={`Step ${step}, ${STANDING_NOTES[standing]}`}>
        {step}
      </span>
      <div className="stack step-body">
        {compaction && !props.block && (
          <CompactionLine compaction={compaction} hidesSizes={props.hidesSizes} />
        )}
        {preview ? (
          <StepContent {...props} preview={preview} nearby={page.data ?? []} />
        ) : (
          <span className="muted">{page.error?.message}</span>
        )}
      </div>
      <PlainIconButton
        className="step-action"
        icon={Pin}
        label="Pin this message"
        title="Pin this message, or the selected words (P)"
        onClick={() => pinStep(sessionId, step)}
      />
      <PlainIconButton
        className="step-action"
        icon={History}
        label="What did it know about this?"
        title="What did it know about this? (K)"
        onClick={() => {
          onSelect(step);
          explain(step);
        }}
      />
    </article>
  );
});

/** Some formats name the tool on its call alone. */
function withToolName(block: BlockPreview, step: number, nearby: StepPreview[]): BlockPreview {
  if (block.tool || !block.callId) return block;
  const earlier = nearby.filter((other) => other.step <= step).flatMap((other) => other.blocks);
  return { ...block, tool: earlier.findLast(({ callId, tool }) => tool && callId === block.callId)?.tool };
}

function StepContent({
  nearby,
  preview,
  sessionId,
  step,
  block,
  stub,
  standing,
}: StepRowProps & { preview: StepPreview; nearby: StepPreview[] }): ReactNode {
  if (stub !== undefined) {
    const kind = preview.blocks[0]?.kind ?? 'tool-result';
    return <StubView address={{ id: sessionId, step, block: 0 }} kind={kind} stub={stub} />;
  }
  if (isLeftOut(preview)) return <span className="not-logged">{LEFT_OUT_TEXT}</span>;
  const note = !preview.sent ? 'never sent' : standing === 'pruned' ? 'pruned' : null;
  return (
    <>
      {preview.blocks.map(
        (content, index) =>
          (block ?? index) === index && (
            <BlockView
              // biome-ignore lint/suspicious/noArrayIndexKey: a block's index is its address
              key={index}
              address={{ id: sessionId, step, block: index }}
              block={withToolName(content, step, nearby)}
              note={note}
            />
          ),
      )}
      {preview.blocks.length === 0 && preview.type !== 'compaction' && (
        <span className="not-logged">An empty {preview.type} message</span>
      )}
      {preview.childId !== null && (
        <a className="row step-child" href={sessionHref(preview.childId)}>
          <Workflow size={13} aria-hidden />
          Open the subagent’s session
        </a>
      )}
    </>
  );
}

function CompactionLine({
  compaction,
  hidesSizes,
}: {
  compaction: Compaction;
  hidesSizes?: boolean;
}): ReactNode {
  const { summaryState } = compaction;
  const [before, after] = sideSizes(compaction);
  return (
    <div className="row wrap step-compaction">
      <Scissors size={13} aria-hidden />
      <strong>{compactionName(compaction)}</strong>
      {!hidesSizes && (before.value !== null || after.value !== null) && (
        <span>
          <Tokens {...before} /> → <Tokens {...after} />
        </span>
      )}
      {(summaryState === 'encrypted' || summaryState === 'missing') && (
        <Badge tone="warning">summary {summaryState}</Badge>
      )}
    </div>
  );
}
