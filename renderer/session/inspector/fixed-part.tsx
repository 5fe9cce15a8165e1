import { ChevronDown, ChevronRight, FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FixedItem } from '../../../shared/model/window-report';
import { useCall } from '../../app/calls';
import {
  CopyButton,
  Dialog,
  formatCount,
  Loaded,
  SafeText,
  Section,
  Swatch,
  Tokens,
  visibleText,
} from '../../ui';
import { argumentsText } from '../transcript/tool-arguments';
import { type FixedGroup, fixedGroups, fixedLabel } from './fixed-groups';

interface FixedPartProps {
  id: string;
  step: number;
  items: FixedItem[];
}

/** What the agent itself put into the window. A click on an item shows its whole text. */
export function FixedPart({ id, step, items }: FixedPartProps): ReactNode {
  const [shown, show] = useState<{ item: FixedItem; step: number } | null>(null);
  const total = items.reduce((sum, { tokens }) => sum + tokens, 0);
  return (
    <Section title="Fixed part" aside={<Tokens value={total} provenance="estimated" compact />}>
      <div className="block-list">
        {fixedGroups(items).map((group) => (
          <Group key={group.title} group={group} onShow={(item) => show({ item, step })} />
        ))}
      </div>
      {shown && <TextDialog id={id} {...shown} onClose={() => show(null)} />}
    </Section>
  );
}

function Group({ group, onShow }: { group: FixedGroup; onShow(item: FixedItem): void }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { title, items, tokens } = group;
  const [first] = items;
  const isPlain = first.type === 'system-prompt' && items.length === 1;
  const Icon = isPlain ? FileText : isOpen ? ChevronDown : ChevronRight;
  return (
    <>
      <button
        type="button"
        className="pickable row block-list-item"
        aria-expanded={isPlain ? undefined : isOpen}
        onClick={() => (isPlain ? onShow(first) : setOpen(!isOpen))}
      >
        <Icon size={13} aria-hidden />
        <Swatch kind={first.kind} />
        <span className="truncate spacer">
          <SafeText text={title} max={100} />{' '}
          {!isPlain && <span className="muted number">({formatCount(items.length)})</span>}
        </span>
        <Tokens value={tokens} provenance="estimated" compact />
      </button>
      {isOpen &&
        items.map((item) => (
          <button
            key={`${item.type} ${item.name}`}
            type="button"
            className="pickable row block-list-item fixed-item"
            title={visibleText(item.name)}
            onClick={() => onShow(item)}
          >
            <span className="truncate spacer">
              <SafeText text={fixedLabel(item)} max={200} />{' '}
              {item.count > 1 && <span className="muted number">×{formatCount(item.count)}</span>}
            </span>
            <Tokens value={item.tokens} provenance="estimated" compact />
          </button>
        ))}
    </>
  );
}

interface TextDialogProps {
  id: string;
  step: number;
  item: FixedItem;
  onClose(): void;
}

function TextDialog({ id, step, item: { type, name }, onClose }: TextDialogProps): ReactNode {
  const texts = useCall('session.fixedTexts', { id, step, type, name }, { live: false });
  return (
    <Dialog title={visibleText(name)} width={760} onClose={onClose}>
      <Loaded query={texts}>
        {(blocks) =>
          blocks.map(({ step: from, block, line, text }) => (
            <div key={`${from}.${block}.${line}`} className="fixed-text">
              <div className="row muted small">
                <span className="spacer">
                  Sent since step {from}
                  {line !== null && ` · logged on line ${line}`}
                </span>
                <CopyButton label="Copy the whole text" text={text} />
              </div>
              <div className="code pre mono">
                <SafeText text={type === 'tool' ? argumentsText(text) : text} />
              </div>
            </div>
          ))
        }
      </Loaded>
    </Dialog>
  );
}
