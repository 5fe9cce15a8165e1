import { formatCount, type Palette, visibleText } from '../ui';
import { ticksOf, type Viewport } from './viewport';

/** Row 0 is at the bottom. */
export interface Span extends Viewport {
  row: number;
}

export interface IcicleCell extends Span {
  key: string;
  label: string;
  color: keyof Palette;
  /** `hollow` has a dashed outline and no fill; `faint` lies under the cut, or lacks the traced phrase. */
  look: 'solid' | 'faint' | 'hollow';
}

export interface IcicleScene {
  viewport: Viewport;
  rows: number;
  rowLabel(row: number): string;
  cells: readonly IcicleCell[];
  /** The rows below this one are too fine to draw. */
  finestRow: number;
  /** The lines of the view, in order. */
  cut: readonly Span[];
  selectedKey: string | null;
}

export const GUTTER = 52;
const AXIS = 18;
const MARGIN = 8;
const TALLEST_ROW = 80;

export interface Geometry {
  rowHeight: number;
  x(at: number): number;
  at(x: number): number;
  top(row: number): number;
  row(y: number): number;
}

export function geometryOf({ viewport, rows }: IcicleScene, width: number, height: number): Geometry {
  const scale = (width - GUTTER - MARGIN) / (viewport.to - viewport.from);
  const floor = height - AXIS;
  // A canvas can be lower than its margins, and the rows are stepped through by this height.
  const rowHeight = Math.min(TALLEST_ROW, Math.max(1, floor - MARGIN) / rows);
  return {
    rowHeight,
    x: (at) => GUTTER + (at - viewport.from) * scale,
    at: (x) => viewport.from + (x - GUTTER) / scale,
    top: (row) => floor - (row + 1) * rowHeight,
    row: (y) => Math.floor((floor - y) / rowHeight),
  };
}

type Context = CanvasRenderingContext2D;
type Frame = { width: number; height: number; palette: Palette };

function boxOf(span: Span, geometry: Geometry, width: number): [number, number, number, number] {
  const left = Math.max(GUTTER - 2, geometry.x(span.from));
  const right = Math.min(width + 2, geometry.x(span.to));
  return [
    left,
    geometry.top(span.row),
    right - left > 4 ? right - left - 1 : Math.max(1, right - left),
    geometry.rowHeight - 1,
  ];
}

function drawCell(context: Context, cell: IcicleCell, geometry: Geometry, { width, palette }: Frame): void {
  const [x, y, w, h] = boxOf(cell, geometry, width);
  if (cell.look === 'hollow') {
    context.fillStyle = palette['warning-soft'];
    context.fillRect(x, y, w, h);
    context.strokeStyle = palette[cell.color];
    context.setLineDash([3, 2]);
    context.strokeRect(x + 0.5, y + 0.5, w - 1, h - 1);
    context.setLineDash([]);
  } else {
    context.globalAlpha = cell.look === 'faint' ? 0.17 : 0.5;
    context.fillStyle = palette[cell.color];
    context.fillRect(x, y, w, h);
    context.globalAlpha = 1;
  }
  if (w < 34 || h < 12) return;
  context.fillStyle = cell.look === 'solid' ? palette.text : palette['text-muted'];
  context.fillText(fitted(context, visibleText(cell.label.slice(0, w / 4)), w - 8), x + 5, y + h / 2 + 0.5);
}

/** The start of a label that fits; nothing where not even its name does. */
function fitted(context: Context, label: string, room: number): string {
  const [name = ''] = label.split('  ', 1);
  const width = context.measureText(label).width;
  if (width <= room) return label;
  let length = Math.floor((label.length * room) / width);
  while (length > 0 && context.measureText(`${label.slice(0, length)}…`).width > room) length--;
  if (length > name.length + 4) return `${label.slice(0, length).toWellFormed()}…`;
  return context.measureText(name).width <= room ? name : '';
}

function drawCut(
  context: Context,
  cut: readonly Span[],
  geometry: Geometry,
  { width, palette }: Frame,
): void {
  const clamped = (at: number): number => Math.min(width + 4, Math.max(0, geometry.x(at)));
  context.beginPath();
  for (const [place, line] of cut.entries()) {
    const y = geometry.top(line.row - 1) - 0.5;
    context[cut[place - 1]?.to === line.from ? 'lineTo' : 'moveTo'](clamped(line.from) - 0.5, y);
    context.lineTo(clamped(line.to) - 0.5, y);
  }
  context.strokeStyle = palette.accent;
  context.lineWidth = 2.5;
  context.stroke();
}

/** An axis of messages or steps, in the current colour. */
export function drawTicks(
  context: Context,
  viewport: Viewport,
  x: (at: number) => number,
  { width, top }: { width: number; top: number },
): void {
  for (const tick of ticksOf(viewport, width)) {
    const [label, left] = [formatCount(tick), Math.round(x(tick))];
    context.fillRect(left, top + 2, 1, 10);
    if (left + 4 + context.measureText(label).width < width) context.fillText(label, left + 4, top + 9);
  }
}

function drawAxes(
  context: Context,
  scene: IcicleScene,
  geometry: Geometry,
  { width, height, palette }: Frame,
): void {
  context.fillStyle = palette['text-muted'];
  drawTicks(context, scene.viewport, geometry.x, { width, top: height - AXIS });
  context.textAlign = 'right';
  for (let row = 0; row < scene.rows; row += Math.ceil(12 / geometry.rowHeight)) {
    context.fillText(scene.rowLabel(row), GUTTER - 6, geometry.top(row) + geometry.rowHeight / 2);
  }
  context.textAlign = 'left';
}

export function drawIcicle(context: Context, scene: IcicleScene, frame: Frame): void {
  const { width, height, palette } = frame;
  const geometry = geometryOf(scene, width, height);
  context.textBaseline = 'middle';
  drawAxes(context, scene, geometry, frame);
  context.beginPath();
  context.rect(GUTTER, 0, width - GUTTER - MARGIN + 1, height);
  context.clip();
  if (scene.finestRow > 0) {
    const [top, tall] = [geometry.top(scene.finestRow - 1), scene.finestRow * geometry.rowHeight];
    context.fillStyle = palette['bg-subtle'];
    context.fillRect(GUTTER, top, width, tall - 1);
    context.fillStyle = palette['text-muted'];
    if (tall > 30) context.fillText('Zoom in for these levels', GUTTER + 8, top + tall - 12);
  }
  for (const cell of scene.cells) drawCell(context, cell, geometry, frame);
  drawCut(context, scene.cut, geometry, frame);
  const selected = scene.cells.find((cell) => cell.key === scene.selectedKey);
  if (!selected) return;
  const [x, y, w, h] = boxOf(selected, geometry, width);
  context.strokeStyle = palette.text;
  context.lineWidth = 2;
  context.strokeRect(x + 1, y + 1, Math.max(1, w - 2), h - 2);
}
