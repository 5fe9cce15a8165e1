import type { ReactNode } from 'react';
import type { BlockSummary } from '../../../shared/model/window-report';
import { KIND_NAMES, SafeText, Swatch, Tokens, visibleText, withShortPaths } from '../../ui';
import { selectStep } from '../selection';

/** A click shows the block in the transcript, and leaves the cursor where it is. */
export function BlockList({ blocks, selected }: { blocks: BlockSummary[]; selected: number }): ReactNode {
  return (
    <div className="block-list">
      {blocks.map(({ step, block, kind, tool, label, tokens }) => (
        <button
          key={`${step}.${block}`}
          type="button"
          className="pickable row block-list-item"
          aria-current={step === selected || undefined}
          title={`${KIND_NAMES[kind]} at step ${step}: ${visibleText(label)}`}
          onClick={() => selectStep(step)}
        >
          <Swatch kind={kind} />
          <span className="muted small number">{step}</span>
          <span className="truncate spacer">
            {tool && (
              <strong>
                <SafeText text={tool} max={24} />{' '}
              </strong>
            )}
            <SafeText text={withShortPaths(label) || KIND_NAMES[kind]} max={200} />
          </span>
          <Tokens value={tokens} provenance="estimated" compact />
        </button>
      ))}
    </div>
  );
}
