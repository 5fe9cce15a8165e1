import { scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import type { Comparison, PolicyResult } from '../../shared/model/compare';
import { type Draw, formatCompact, formatCount, useCanvas } from '../ui';

interface CurveProps {
  comparison: Comparison;
  policy: PolicyResult;
  /** With axes and the trigger; otherwise a sparkline. */
  large?: boolean;
}

const painter =
  ({ comparison: { policies, curveSteps }, policy, large }: CurveProps): Draw =>
  (context, { width, height, palette }) => {
    const [left, top, right, bottom] = large ? [48, 8, width - 12, height - 20] : [0, 1, width, height - 1];
    const peak = Math.max(1, ...policies.map(({ peakTokens }) => peakTokens ?? 0));
    const x = scaleLinear([curveSteps[0] ?? 0, curveSteps.at(-1) ?? 1], [left, right]);
    const y = scaleLinear([0, peak * 1.05], [bottom, top]);
    const trace = (curve: number[]): void => {
      context.beginPath();
      for (const [at, tokens] of curve.entries()) context.lineTo(x(curveSteps[at] ?? 0), y(tokens));
    };
    trace(policies[0]?.curve ?? []);
    context.lineTo(right, bottom);
    context.lineTo(left, bottom);
    context.fillStyle = palette['kind-unlogged'];
    context.globalAlpha = 0.55;
    context.fill();
    context.globalAlpha = 1;

    if (large) {
      context.textBaseline = 'middle';
      context.textAlign = 'right';
      for (const tick of y.ticks(Math.max(2, height / 50))) {
        context.fillStyle = palette.border;
        context.fillRect(left, Math.round(y(tick)), right - left, 1);
        context.fillStyle = palette['text-muted'];
        context.fillText(formatCompact(tick), left - 6, y(tick));
      }
      context.textAlign = 'center';
      for (const tick of x.ticks(width / 110).filter(Number.isInteger))
        context.fillText(formatCount(tick), x(tick), bottom + 11);
      if (policy.triggerTokens !== null && y(policy.triggerTokens) >= top) {
        context.strokeStyle = palette.warning;
        context.setLineDash([4, 3]);
        context.beginPath();
        for (const end of [left, right]) context.lineTo(end, Math.round(y(policy.triggerTokens)) + 0.5);
        context.stroke();
        context.setLineDash([]);
      }
    }
    trace(policy.curve);
    context.strokeStyle = policy.name === 'recorded' ? palette['text-muted'] : palette.accent;
    context.lineWidth = large ? 1.75 : 1.25;
    context.lineJoin = 'round';
    context.stroke();
  };

/** A policy's context at each call, over the recorded one in grey. All curves share one scale. */
export function Curve(props: CurveProps): ReactNode {
  const { ref } = useCanvas(painter(props));
  const label = `Context size under ${props.policy.name}, beside the recorded one`;
  return (
    <canvas
      ref={ref}
      className={props.large ? 'compare-chart' : 'compare-sparkline'}
      role="img"
      aria-label={label}
    />
  );
}
