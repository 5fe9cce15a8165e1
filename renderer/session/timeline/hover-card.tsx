import type { ReactNode } from 'react';
import { blockText } from '../../../shared/model/content';
import type { TimelineBucket } from '../../../shared/model/timeline';
import { usePacedCall } from '../../app/calls';
import type { SessionProps } from '../../app/feature';
import { formatDateTime, oneLine, SafeText, Swatch, Tokens } from '../../ui';
import { compactionName } from '../compaction-name';
import { compactionAt } from '../cursor';
import { useIsScrubbing } from '../scrubbing';
import { SizeBreakdown } from '../size-breakdown';
import { bucketAt } from './scale';

const CARD_PX = 280;
const GAP_PX = 14;

type HoverCardProps = SessionProps & { x: number; width: number; buckets: TimelineBucket[] };

export function HoverCard({ session, overview, step, x, width, buckets }: HoverCardProps): ReactNode {
  // In a drag the transcript shows the step as soon as the pointer rests.
  const isScrubbing = useIsScrubbing();
  const preview = usePacedCall(
    'session.steps',
    isScrubbing ? null : { id: session.id, fromStep: step, count: 1 },
  ).data?.[0];
  const bucket = bucketAt(buckets, step);
  if (!bucket) return null;
  const block = preview?.blocks.find(({ kind }) => kind !== 'thinking') ?? preview?.blocks[0];
  const compaction = compactionAt(overview.compactions, step);
  const left = x + GAP_PX + CARD_PX > width ? x - GAP_PX - CARD_PX : x + GAP_PX;
  return (
    <div className="timeline-card-anchor">
      <div
        className="raised stack timeline-card"
        role="tooltip"
        style={{ width: CARD_PX, translate: `${Math.round(left)}px` }}
      >
        <div className="row">
          <strong className="spacer">Step {step}</strong>
          {typeof preview?.time === 'number' && <span className="muted">{formatDateTime(preview.time)}</span>}
        </div>
        <div className="row timeline-card-preview" hidden={isScrubbing}>
          {block && <Swatch kind={block.kind} />}
          <span className="truncate">
            <SafeText
              text={compaction ? compactionName(compaction) : block ? oneLine(blockText(block)) : ''}
            />
          </span>
        </div>
        <SizeBreakdown size={bucket.peak} brief />
        <div className="row">
          <span className="spacer">
            {bucket.fromStep === bucket.toStep ? 'Window' : `Peak of ${bucket.fromStep}–${bucket.toStep}`}
          </span>
          <Tokens value={bucket.peak.total} provenance="estimated" labelled />
        </div>
        {bucket.recordedTokens !== null && (
          <div className="row">
            <span className="spacer">Model call</span>
            <Tokens value={bucket.recordedTokens} provenance="recorded" labelled />
          </div>
        )}
      </div>
    </div>
  );
}
