import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BlockKind } from '../../../shared/model/content';
import { Badge, CodeBlock, KindLabel, oneLine, SafeText } from '../../ui';
import type { BlockAddress } from './block-text';
import { useFold } from './folds';

const MAX_UNFOLDED_CHARS = 200;

interface StubViewProps {
  address: BlockAddress;
  kind: BlockKind;
  stub: string;
}

/** What the model reads in place of a step. A result that was cut can still be many pages long. */
export function StubView({ address, kind, stub }: StubViewProps): ReactNode {
  const [isOpen, toggle] = useFold(address.id, address.step, address.block);
  const isLong = stub.length > MAX_UNFOLDED_CHARS;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <div className="block">
      <KindLabel kind={kind} />
      <span className="row block-line">
        {isLong && (
          <button type="button" className="block-toggle" aria-expanded={isOpen} onClick={toggle}>
            <Chevron size={13} aria-hidden />
            <span className="visually-hidden">Text in the window</span>
          </button>
        )}
        <Badge tone="warning">pruned</Badge>
        <span className={isLong ? 'truncate muted mono' : 'mono pre'}>
          {!(isLong && isOpen) && <SafeText text={isLong ? oneLine(stub) : stub} />}
        </span>
      </span>
      {isLong && isOpen && (
        <div className="block-open">
          <CodeBlock text={stub} />
        </div>
      )}
    </div>
  );
}
