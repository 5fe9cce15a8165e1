import type { ReactNode } from 'react';
import type { ViewFrame } from '../../../shared/api/calls/tree';
import { nameOf } from '../../../shared/model/tree';
import { ColorSwatch } from '../../tree/legend';
import { NODE_LOOKS } from '../../tree/node-looks';
import { Badge, classes, formatCount, SafeText, VirtualList } from '../../ui';

/** A view's lines. It keeps the newest in sight, or for a batch the line at which the cached prefix broke. */
export function ViewLines({ frame, onShow }: { frame: ViewFrame; onShow(name: string): void }): ReactNode {
  const { lines, prefix } = frame;
  const breakAt = prefix.lines < prefix.previousLines ? prefix.lines : null;
  return (
    <VirtualList
      label="Lines of the view"
      rows={lines}
      rowHeight={24}
      activeIndex={breakAt ?? lines.length - 1}
    >
      {(line, place) => (
        <button
          type="button"
          className={classes(
            'tree-line',
            line.change && 'replay-line-changed',
            place === breakAt && 'replay-line-break',
          )}
          onClick={() => onShow(nameOf(line))}
        >
          <ColorSwatch {...NODE_LOOKS[line.state]} />
          <span className="mono replay-line-name">{nameOf(line)}</span>
          <span className={classes('truncate spacer', line.state === 'pending' && 'muted')}>
            <SafeText text={line.preview} />
          </span>
          {place === breakAt && <Badge tone="warning">cached prefix broke here</Badge>}
          {line.change && <Badge tone="accent">{line.change}</Badge>}
          <span className="number muted replay-line-size">{formatCount(line.bytes)} B</span>
        </button>
      )}
    </VirtualList>
  );
}
