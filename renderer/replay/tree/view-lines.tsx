import type { ReactNode } from 'react';
import type { ViewFrame } from '../../../shared/api/calls/tree';
import type { Violation } from '../../../shared/model/replay';
import { nameOf, startOf } from '../../../shared/model/tree';
import { ColorSwatch } from '../../tree/legend';
import { NODE_LOOKS } from '../../tree/node-looks';
import { Badge, classes, formatCount, SafeText, VirtualList } from '../../ui';

interface ViewLinesProps {
  frame: ViewFrame;
  violation: Violation | undefined;
  onShow(name: string): void;
}

/** A view's lines. It keeps in sight the line at fault, or else where a batch broke the cached prefix, or the newest. */
export function ViewLines({ frame, violation, onShow }: ViewLinesProps): ReactNode {
  const { lines, prefix } = frame;
  const breakAt = prefix.lines < prefix.previousLines ? prefix.lines : null;
  const messageId = violation?.messageId;
  const badAt = messageId === undefined ? null : lines.findLastIndex((line) => startOf(line) <= messageId);
  return (
    <VirtualList
      label="Lines of the view"
      rows={lines}
      rowHeight={24}
      activeIndex={badAt ?? breakAt ?? lines.length - 1}
    >
      {(line, place) => (
        <button
          type="button"
          className={classes(
            'row pickable tree-line',
            line.change && 'replay-line-changed',
            place === breakAt && 'replay-line-break',
            place === badAt && 'replay-line-bad',
          )}
          onClick={() => onShow(nameOf(line))}
        >
          <ColorSwatch {...NODE_LOOKS[line.state]} />
          <span className="mono replay-line-name">{nameOf(line)}</span>
          <span className={classes('truncate spacer', line.state === 'pending' && 'muted')}>
            <SafeText text={line.preview} />
          </span>
          {place === badAt && <Badge tone="danger">{violation?.invariant} broke here</Badge>}
          {place === breakAt && place !== badAt && <Badge tone="warning">cached prefix broke here</Badge>}
          {line.change && <Badge tone="accent">{line.change}</Badge>}
          <span className="number muted replay-line-size">{formatCount(line.bytes)} B</span>
        </button>
      )}
    </VirtualList>
  );
}
