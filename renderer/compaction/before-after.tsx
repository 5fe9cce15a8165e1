import type { ReactNode } from 'react';
import type { CompactionBreakdown, Disposition, WindowRow, WindowRows } from '../../shared/model/loss';
import { openTab } from '../app/router';
import { classes, formatCount, KIND_NAMES, SafeText, Swatch, Tokens, Toolbar, VirtualList } from '../ui';

const BEFORE: Disposition[] = ['kept', 'summarized', 'pruned', 'dropped'];

export function BeforeAfter({ breakdown }: { breakdown: CompactionBreakdown }): ReactNode {
  const { tokens, before, after } = breakdown;
  const total = BEFORE.reduce((sum, disposition) => sum + tokens[disposition], 0);
  return (
    <>
      <Toolbar className="dispositions small">
        {[...BEFORE, 'added' as const]
          .filter((disposition) => tokens[disposition] > 0)
          .map((disposition) => (
            <span key={disposition} className={`disposition disposition-${disposition}`}>
              {disposition} <Tokens value={tokens[disposition]} provenance="estimated" compact />
            </span>
          ))}
      </Toolbar>
      <div className="window-sides">
        <Side title="Before" tokens={total} window={before} />
        <Side
          title="After"
          tokens={after.omitted > 0 ? null : after.rows.reduce((sum, row) => sum + row.tokens, 0)}
          window={after}
        />
      </div>
    </>
  );
}

function Side({
  title,
  tokens,
  window,
}: {
  title: string;
  tokens: number | null;
  window: WindowRows;
}): ReactNode {
  return (
    <div className="pane">
      <div className="row window-side-title">
        <h3 className="spacer">{title}</h3>
        {tokens !== null && (
          <span className="muted small truncate">
            <Tokens value={tokens} provenance="estimated" compact /> in the log
          </span>
        )}
      </div>
      {window.omitted > 0 && (
        <p className="muted small padded">{formatCount(window.omitted)} older blocks are not listed.</p>
      )}
      {window.rows.length === 0 ? (
        <p className="muted small padded">The log holds nothing of this window.</p>
      ) : (
        <VirtualList
          label={`The window ${title.toLowerCase()} the compaction`}
          rows={window.rows}
          rowHeight={24}
        >
          {(row) => <Row row={row} />}
        </VirtualList>
      )}
    </div>
  );
}

function Row({ row }: { row: WindowRow }): ReactNode {
  const { step, kind, label, tokens, disposition } = row;
  return (
    <button
      type="button"
      className={classes('row small pickable window-row', `disposition-${disposition}`)}
      title={`${KIND_NAMES[kind]} at step ${step}, ${disposition}`}
      onClick={() => openTab(null, { step })}
    >
      <span className="muted number window-row-step">{step}</span>
      <Swatch kind={kind} />
      <SafeText as="span" className="truncate spacer" text={label} />
      <span className="visually-hidden">{disposition}</span>
      <span className="muted">
        <Tokens value={tokens} provenance="estimated" compact />
      </span>
    </button>
  );
}
