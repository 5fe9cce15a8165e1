import type { ReactNode } from 'react';
import { BLOCK_KINDS, type BlockKind } from '../../shared/model/content';
import type { ContextSize } from '../../shared/model/timeline';

/** A kind of content, or the part of a window that the log does not hold. */
export type Layer = BlockKind | 'unlogged';

/** From the bottom of a stack to its top. */
export const LAYERS: readonly Layer[] = ['unlogged', ...BLOCK_KINDS];

export const KIND_NAMES: Record<Layer, string> = {
  unlogged: 'Unlogged',
  system: 'System',
  summary: 'Summary',
  injected: 'Injected',
  prompt: 'Prompt',
  reply: 'Reply',
  thinking: 'Thinking',
  'tool-call': 'Tool call',
  'tool-result': 'Tool result',
};

function kindColor(kind: Layer): string {
  return `var(--kind-${kind})`;
}

export function tokensOfLayer(size: ContextSize, layer: Layer): number {
  return layer === 'unlogged' ? (size.unlogged ?? 0) : size.byKind[layer];
}

export function Swatch({ kind }: { kind: Layer }): ReactNode {
  return <span className="swatch" style={{ background: kindColor(kind) }} />;
}

export function KindLabel({ kind, children }: { kind: Layer; children?: ReactNode }): ReactNode {
  return (
    <span className="kind-label">
      <Swatch kind={kind} />
      {children ?? KIND_NAMES[kind]}
    </span>
  );
}

/** A window as one stacked bar, whose full width stands for `max` tokens. */
export function KindBar({ size, max = size.total }: { size: ContextSize; max?: number }): ReactNode {
  const full = Math.max(max, size.total, 1);
  return (
    <div className="meter kind-bar" aria-hidden>
      {LAYERS.map((layer) => (
        <span
          key={layer}
          style={{ width: `${(100 * tokensOfLayer(size, layer)) / full}%`, background: kindColor(layer) }}
        />
      ))}
    </div>
  );
}
