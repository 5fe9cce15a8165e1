import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BlockPreview } from '../../../shared/api/calls/session';
import type { BlockKind } from '../../../shared/model/content';
import { Badge, KindLabel, oneLine, plural, SafeText, Tokens } from '../../ui';
import { type BlockAddress, BlockText } from './block-text';
import { useFold } from './folds';
import { argumentsLine } from './tool-arguments';

/** Read as Markdown and always open. The other kinds are one line until opened. */
const PROSE: readonly BlockKind[] = ['prompt', 'reply', 'summary'];

interface BlockViewProps {
  address: BlockAddress;
  block: BlockPreview;
  note: string | null;
}

export function BlockView({ address, block, note }: BlockViewProps): ReactNode {
  const [isOpen, toggle] = useFold(address.id, address.step, address.block);
  const isProse = PROSE.includes(block.kind);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <div className="block" data-address={`${address.step}.${address.block}`}>
      <KindLabel kind={block.kind} />
      {isProse ? (
        <BlockText address={address} block={block} isProse />
      ) : (
        <span className="row block-line">
          <button type="button" className="block-toggle" aria-expanded={isOpen} onClick={toggle}>
            <Chevron size={13} aria-hidden />
            <span className="visually-hidden">Whole text</span>
            {block.tool && (
              <strong className="truncate" data-findable={block.kind === 'tool-call' || undefined}>
                <SafeText text={block.tool} max={60} />
              </strong>
            )}
          </button>
          <span
            data-findable
            className={block.kind.startsWith('tool') ? 'truncate muted mono' : 'truncate muted'}
          >
            {!isOpen && (
              <SafeText text={block.kind === 'tool-call' ? argumentsLine(block) : oneLine(block.text)} />
            )}
          </span>
        </span>
      )}
      <span className="block-aside">
        {note && <Badge tone="warning">{note}</Badge>}
        {block.isError && <Badge tone="danger">error</Badge>}
        {block.unreadable && (
          <Badge title="The model saw content that the log holds only encrypted, or not at all">
            unreadable
          </Badge>
        )}
        {block.images ? <Badge>{plural(block.images, 'image')}</Badge> : null}
        <Tokens value={block.tokens} provenance="estimated" compact />
      </span>
      {!isProse && isOpen && (
        <div className="block-open">
          <BlockText address={address} block={block} />
        </div>
      )}
    </div>
  );
}
