import { ChevronLeft, ChevronRight, Maximize2, SkipBack, SkipForward, ZoomIn, ZoomOut } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { TimelineBucket } from '../../../shared/model/timeline';
import type { SessionProps } from '../../app/feature';
import { useHotkeys } from '../../app/hotkeys';
import { setStep } from '../../app/router';
import { StepInput } from '../../app/step-input';
import { IconButton, KindLabel, LAYERS, Segmented, tokensOfLayer } from '../../ui';
import { compactionsAround } from '../cursor';
import { UNLOGGED_NAME } from '../size-breakdown';
import { xOfCursor } from './scale';
import type { TimelineView } from './use-timeline';

const PAN_SHARE = 0.2;

export function TimelineToolbar({
  session,
  overview,
  step,
  view,
}: SessionProps & { view: TimelineView }): ReactNode {
  const { scale, hasTimes, isZoomed } = view;
  const { previous, next } = compactionsAround(overview.compactions, step);
  const cursorShare = xOfCursor(scale, step) / scale.width;
  const zoom = (factor: number) => (): void =>
    view.zoom(factor, cursorShare >= 0 && cursorShare <= 1 ? cursorShare : 0.5);
  useHotkeys('Timeline', [
    { keys: ['w', '+', '='], label: 'Zoom in', run: zoom(0.5) },
    { keys: ['s', '-'], label: 'Zoom out', run: zoom(2) },
    { keys: 'a', label: 'Pan left', run: () => view.pan(-PAN_SHARE) },
    { keys: 'd', label: 'Pan right', run: () => view.pan(PAN_SHARE) },
    { keys: '0', label: 'Show the whole session', run: view.fit },
    {
      keys: 't',
      label: 'By step, or by time',
      run: () => view.setAxis(scale.axis === 'step' ? 'time' : 'step'),
    },
  ]);
  return (
    <div className="row timeline-toolbar">
      <IconButton
        icon={SkipBack}
        label="Previous compaction"
        keys="["
        disabled={!previous}
        onClick={() => previous && setStep(previous.step)}
      />
      <IconButton
        icon={ChevronLeft}
        label="Previous step"
        keys="ArrowLeft"
        disabled={step === 0}
        onClick={() => setStep(step - 1)}
      />
      <StepInput label="Step" value={step} steps={session.steps} onChange={setStep} />
      <span className="muted small number timeline-last">/ {session.steps - 1}</span>
      <IconButton
        icon={ChevronRight}
        label="Next step"
        keys="ArrowRight"
        disabled={step === session.steps - 1}
        onClick={() => setStep(step + 1)}
      />
      <IconButton
        icon={SkipForward}
        label="Next compaction"
        keys="]"
        disabled={!next}
        onClick={() => next && setStep(next.step)}
      />
      <Legend buckets={view.buckets} />
      <IconButton icon={ZoomOut} label="Zoom out" keys="s" disabled={!isZoomed} onClick={zoom(2)} />
      <IconButton icon={ZoomIn} label="Zoom in" keys="w" onClick={zoom(0.5)} />
      <IconButton
        icon={Maximize2}
        label="Show the whole session"
        keys="0"
        disabled={!isZoomed}
        onClick={view.fit}
      />
      <Segmented
        label="Axis"
        value={scale.axis}
        onChange={view.setAxis}
        options={[
          { value: 'step', label: 'By step' },
          {
            value: 'time',
            label: 'By time',
            disabled: !hasTimes,
            title: hasTimes ? undefined : 'Times are not logged',
          },
        ]}
      />
    </div>
  );
}

const Legend = memo(function Legend({ buckets }: { buckets: TimelineBucket[] }): ReactNode {
  return (
    <div className="timeline-legend">
      {LAYERS.filter((layer) => buckets.some(({ peak }) => tokensOfLayer(peak, layer) > 0)).map((layer) => (
        <span key={layer} title={layer === 'unlogged' ? UNLOGGED_NAME : undefined}>
          <KindLabel kind={layer} />
        </span>
      ))}
      {buckets.some(({ recordedTokens }) => recordedTokens !== null) && (
        <span
          className="kind-label"
          title="The context size that the agent recorded for a model call. The stack is estimated."
        >
          <span className="timeline-dot" />
          Recorded
        </span>
      )}
    </div>
  );
});
