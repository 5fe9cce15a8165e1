import { Maximize2, ZoomIn, ZoomOut } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef } from 'react';
import { IconButton, useCanvas, useWheel, visibleText } from '../ui';
import { drawIcicle, geometryOf, type IcicleCell, type IcicleScene } from './draw-icicle';
import { around, panned, type Viewport, zoomed } from './viewport';

export type Move = 'up' | 'down' | 'left' | 'right';

interface IcicleProps {
  label: string;
  scene: IcicleScene;
  onViewport(viewport: Viewport): void;
  onSelect(key: string): void;
  onMove?(move: Move): void;
}

const MOVES: Record<string, Move> = {
  ArrowUp: 'up',
  ArrowDown: 'down',
  ArrowLeft: 'left',
  ArrowRight: 'right',
};
const EVERYTHING: Viewport = { from: 0, to: Number.MAX_SAFE_INTEGER };
const DRAG_THRESHOLD_PX = 4;

export const ICICLE_HELP =
  'Arrows move between nodes, Enter zooms to one, W and S zoom, A and D pan, 0 shows all.';

function viewportForKey(key: string, { viewport, cells, selectedKey }: IcicleScene): Viewport | undefined {
  const selected = cells.find((cell) => cell.key === selectedKey);
  const anchor = selected && (selected.from + selected.to) / 2;
  const stride = (viewport.to - viewport.from) / 5;
  return {
    w: zoomed(viewport, 0.5, anchor),
    s: zoomed(viewport, 2, anchor),
    a: panned(viewport, -stride),
    d: panned(viewport, stride),
    0: EVERYTHING,
    Enter: selected && around(selected, 1.1),
  }[key];
}

/** A tree as rows of boxes over a log, the root on top. The wheel zooms, and a drag pans. */
export function Icicle({ label, scene, onViewport, onSelect, onMove }: IcicleProps): ReactNode {
  const { ref, width, height } = useCanvas((context, frame) => drawIcicle(context, scene, frame));
  const drag = useRef({ x: 0, viewport: scene.viewport, moved: false });
  const geometry = geometryOf(scene, width, height);

  useWheel(ref, (event) => {
    const moved = panned(scene.viewport, geometry.at(event.deltaX) - geometry.at(0));
    onViewport(zoomed(moved, 1.003 ** event.deltaY, geometry.at(event.offsetX)));
  });

  function cellAt({ nativeEvent }: MouseEvent): IcicleCell | undefined {
    const [at, row] = [geometry.at(nativeEvent.offsetX), geometry.row(nativeEvent.offsetY)];
    return scene.cells.findLast((cell) => cell.row === row && cell.from <= at && at < cell.to);
  }

  function onPointerMove(event: MouseEvent<HTMLElement>): void {
    const { x, viewport } = drag.current;
    if (event.buttons === 1 && (drag.current.moved || Math.abs(event.clientX - x) > DRAG_THRESHOLD_PX)) {
      drag.current.moved = true;
      onViewport(panned(viewport, geometry.at(x) - geometry.at(event.clientX)));
    } else event.currentTarget.title = visibleText(cellAt(event)?.label ?? '');
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [move, viewport] = [onMove && MOVES[event.key], viewportForKey(event.key, scene)];
    if (move) onMove?.(move);
    if (viewport) onViewport(viewport);
    if (move || viewport) event.preventDefault();
  }

  const withCell = (act: (cell: IcicleCell) => void) => (event: MouseEvent) => {
    const cell = cellAt(event);
    if (cell && !drag.current.moved) act(cell);
  };

  return (
    <canvas
      ref={ref}
      className="icicle"
      tabIndex={0}
      aria-label={label}
      aria-description={ICICLE_HELP}
      onPointerDown={(event) => {
        drag.current = { x: event.clientX, viewport: scene.viewport, moved: false };
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={onPointerMove}
      onClick={withCell((cell) => onSelect(cell.key))}
      onDoubleClick={withCell((cell) => onViewport(around(cell, 1.1)))}
      onKeyDown={onKeyDown}
    />
  );
}

export function ZoomButtons({
  viewport,
  onViewport,
}: {
  viewport: Viewport;
  onViewport(to: Viewport): void;
}): ReactNode {
  return (
    <span className="zoom-buttons">
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => onViewport(zoomed(viewport, 0.5))} />
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => onViewport(zoomed(viewport, 2))} />
      <IconButton icon={Maximize2} label="Show the whole log" onClick={() => onViewport(EVERYTHING)} />
    </span>
  );
}
