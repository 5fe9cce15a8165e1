import { scaleLinear, scaleTime } from 'd3-scale';
import type { SessionOverview } from '../../../shared/api/calls/session';
import type { ContextSize, TimelineBucket } from '../../../shared/model/timeline';
import type { TimelineScale } from '../../app/feature';
import { formatCompact, formatCount, LAYERS, type Palette, tokensOfLayer } from '../../ui';
import type { Range } from './range';
import { xOfCursor } from './scale';

/** The canvas holds the token labels on its left, marks on top and the ruler at the bottom. */
const GUTTER_PX = 64;
export const MARKS_PX = 16;
export const RULER_PX = 20;

/** A limit far above the session would flatten its chart, and is left out. */
const MAX_HEADROOM = 3;
const TICK_SPACING_PX = 110;

export interface Scene {
  buckets: TimelineBucket[];
  scale: TimelineScale;
  range: Range;
  overview: SessionOverview;
}

interface Plot extends Scene {
  context: CanvasRenderingContext2D;
  palette: Palette;
  bottom: number;
  yOf(tokens: number): number;
}

/** At least a pixel wide, and as high as the largest window within it. */
interface Column {
  left: number;
  right: number;
  peak: ContextSize;
  recorded: number;
}

function columnsOf({ buckets, scale }: Scene): Column[] {
  const columns: Column[] = [];
  for (const { fromStep, toStep, peak, recordedTokens } of buckets) {
    if (toStep < scale.fromStep || fromStep > scale.toStep) continue;
    const left = Math.max(0, Math.round(scale.xOfStep(fromStep)));
    const right = Math.min(scale.width, Math.max(left + 1, Math.round(scale.xOfStep(toStep + 1))));
    let column = columns.at(-1);
    if (column?.left !== left) {
      column = { left, right: left + 1, peak, recorded: 0 };
      columns.push(column);
    }
    if (peak.total > column.peak.total) column.peak = peak;
    column.recorded = Math.max(column.recorded, recordedTokens ?? 0);
    // A step that lasts beyond a shared pixel has the rest of its width to itself.
    if (column.peak === peak) column.right = right;
    else if (right > left + 1) columns.push({ left: left + 1, right, peak, recorded: 0 });
  }
  return columns;
}

const isCrowdedWith = (columns: Column[], { width }: TimelineScale): boolean => columns.length >= width / 6;

function drawStack({ context, palette, bottom, yOf, scale }: Plot, columns: Column[]): void {
  // Edges on whole pixels are filled nearly twice as fast, but in wide columns a thin layer would look dashed.
  const snap = isCrowdedWith(columns, scale) ? Math.round : (y: number): number => y;
  const tops = columns.map(({ peak }) => peak.total);
  // Each layer is filled down to the axis and then covered by the next, which leaves no seams.
  for (const layer of LAYERS.toReversed()) {
    context.beginPath();
    context.moveTo(columns[0]?.left ?? 0, bottom);
    let isPresent = false;
    columns.forEach(({ left, right, peak }, index) => {
      const [top, tokens] = [tops[index] ?? 0, tokensOfLayer(peak, layer)];
      const y = snap(yOf(top));
      context.lineTo(left, y);
      context.lineTo(columns[index + 1]?.left ?? right, y);
      tops[index] = Math.max(0, top - tokens);
      isPresent ||= tokens > 0;
    });
    context.lineTo(columns.at(-1)?.right ?? 0, bottom);
    context.fillStyle = palette[`kind-${layer}`];
    if (isPresent) context.fill();
  }
}

function drawRecorded({ context, palette, yOf, scale }: Plot, columns: Column[]): void {
  context.fillStyle = palette.text;
  context.beginPath();
  const isCrowded = isCrowdedWith(columns, scale);
  for (const { left, right, recorded } of columns) {
    if (recorded === 0) continue;
    const x = scale.axis === 'step' ? (left + right) / 2 : left;
    const y = yOf(recorded);
    // A square this small looks like a dot, and costs a third of one.
    if (isCrowded) context.fillRect(x - 0.8, y - 0.8, 1.6, 1.6);
    else {
      context.moveTo(x, y);
      context.arc(x, y, 2, 0, 2 * Math.PI);
    }
  }
  context.fill();
}

function drawThreshold(
  { context, palette, scale, yOf }: Plot,
  name: 'limit' | 'trigger',
  tokens: number | null,
): void {
  if (!tokens || yOf(tokens) < MARKS_PX) return;
  const y = Math.round(yOf(tokens));
  context.fillStyle = name === 'limit' ? palette.danger : palette.warning;
  for (let x = 0; x < scale.width; x += 8) context.fillRect(x, y, 4, 1);
  const label = `${name} ${formatCompact(tokens)}`;
  const labelY = name === 'limit' ? y - 6 : y + 9;
  context.textAlign = 'left';
  context.strokeStyle = palette.bg;
  context.lineWidth = 3;
  context.lineJoin = 'round';
  context.strokeText(label, 4, labelY);
  context.fillText(label, 4, labelY);
}

function drawMarks({ context, palette, scale, overview, bottom }: Plot): void {
  const isInView = ({ step }: { step: number }): boolean => step >= scale.fromStep && step <= scale.toStep;
  const marks = [
    ...overview.detours.filter(isInView).map(({ step, reason }) => ({
      step,
      label: reason,
      color: palette['text-muted'],
      isSolid: false,
    })),
    ...overview.compactions.filter(isInView).map(({ step, kind }) => ({
      step,
      label: kind === 'micro' ? 'micro-compaction' : 'compaction',
      color: palette['kind-summary'],
      isSolid: kind === 'summary',
    })),
  ]
    .map((mark) => ({ ...mark, x: Math.floor(xOfCursor(scale, mark.step)) + 0.5 }))
    .sort((a, b) => a.x - b.x);
  const isCrowded = marks.length > scale.width / 16;
  context.lineWidth = 1;
  context.textAlign = 'left';
  for (const [index, { x, label, color, isSolid }] of marks.entries()) {
    const room = (marks[index + 1]?.x ?? scale.width + 1) - x;
    if (room < 1) continue;
    context.fillStyle = context.strokeStyle = color;
    if (isCrowded) {
      context.fillRect(x - 0.5, 4, 1, 8);
      continue;
    }
    context.fillRect(x - 0.5, 12, 1, bottom - 12);
    const diamond = new Path2D(`M${x} 3l4.5 4.5l-4.5 4.5l-4.5 -4.5z`);
    context.stroke(diamond);
    if (isSolid) context.fill(diamond);
    context.fillStyle = palette['text-muted'];
    if (room > context.measureText(label).width + 18) context.fillText(label, x + 8, 8);
  }
}

function ticksOf({ scale, range }: Scene): { x: number; label: string }[] {
  const count = Math.max(2, scale.width / TICK_SPACING_PX);
  if (scale.axis === 'step') {
    const steps = scaleLinear().domain([range.from, range.to]).ticks(count).filter(Number.isInteger);
    return steps.map((step) => ({ x: xOfCursor(scale, step), label: formatCount(step) }));
  }
  const times = scaleTime([range.from, range.to], [0, scale.width]);
  const ticks = times.ticks(count);
  const clock: Intl.DateTimeFormatOptions = {
    timeStyle: ticks.some((tick) => tick.getSeconds() > 0) ? 'medium' : 'short',
    hourCycle: 'h23',
  };
  return ticks.map((tick) => {
    const isMidnight = tick.getHours() + tick.getMinutes() + tick.getSeconds() === 0;
    return {
      x: times(tick),
      label: tick.toLocaleString(undefined, isMidnight ? { month: 'short', day: 'numeric' } : clock),
    };
  });
}

function drawAxes(plot: Plot, tokenTicks: number[]): void {
  const { context, palette, scale, bottom, yOf } = plot;
  context.textAlign = 'right';
  for (const tokens of tokenTicks) {
    context.fillStyle = palette.border;
    context.fillRect(0, Math.round(yOf(tokens)), scale.width, 1);
    context.fillStyle = palette['text-muted'];
    context.fillText(formatCompact(tokens), -8, yOf(tokens));
  }
  context.textAlign = 'center';
  for (const { x, label } of ticksOf(plot)) {
    if (x < 0 || x + context.measureText(label).width / 2 > scale.width) continue;
    context.fillRect(Math.floor(x), bottom, 1, 4);
    context.fillText(label, x, bottom + 12);
  }
}

export function drawTimeline(
  context: CanvasRenderingContext2D,
  height: number,
  palette: Palette,
  scene: Scene,
): void {
  const { limitTokens, triggerTokens } = scene.overview.session;
  const peak = scene.buckets.reduce(
    (max, bucket) => Math.max(max, bucket.peak.total, bucket.recordedTokens ?? 0),
    10,
  );
  const thresholds = [limitTokens ?? 0, triggerTokens ?? 0].filter((tokens) => tokens <= MAX_HEADROOM * peak);
  const bottom = height - RULER_PX;
  const yOf = scaleLinear([0, 1.04 * Math.max(peak, ...thresholds)], [bottom, MARKS_PX]);
  const plot: Plot = { ...scene, context, palette, bottom, yOf };
  context.translate(GUTTER_PX, 0);
  context.textBaseline = 'middle';
  drawAxes(plot, yOf.ticks(Math.max(2, bottom / 45)));
  const columns = columnsOf(scene);
  drawStack(plot, columns);
  drawRecorded(plot, columns);
  drawThreshold(plot, 'limit', limitTokens);
  drawThreshold(plot, 'trigger', triggerTokens);
  drawMarks(plot);
}
