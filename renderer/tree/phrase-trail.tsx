import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PhraseTrace, TreeRef } from '../../shared/api/calls/tree';
import { type NodeAddress, nameOf } from '../../shared/model/tree';
import { useCall } from '../app/calls';
import { formatCount, IconButton, LinkButton, Notice } from '../ui';

interface PhraseTrailProps {
  tree: TreeRef;
  phrase: string;
  onShow(node: NodeAddress): void;
}

function Fate({
  match,
  onShow,
}: {
  match: PhraseTrace['matches'][number];
  onShow(node: NodeAddress): void;
}): ReactNode {
  const { id, vanishedAt, keptToLevel } = match;
  const link = (node: NodeAddress, text = nameOf(node)): ReactNode => (
    <LinkButton onClick={() => onShow(node)}>{text}</LinkButton>
  );
  return (
    <>
      Said in {link({ level: 0, index: id }, `message ${formatCount(id)}`)}
      {keptToLevel >= 0 && <>, kept up to {link({ level: keptToLevel, index: id >> keptToLevel })}</>}
      {vanishedAt ? (
        <>
          , <strong>vanished at level {vanishedAt.level}</strong> in {link(vanishedAt)}.
        </>
      ) : (
        ', and no summary has dropped it so far.'
      )}
    </>
  );
}

/** For each message that holds a phrase, the level at which the summaries above it lost it. */
export function PhraseTrail({ tree, phrase, onShow }: PhraseTrailProps): ReactNode {
  const [place, setPlace] = useState(0);
  const { data, error } = useCall('tree.trace', { tree, phrase }, { live: false, keepPrevious: false });
  const match = data?.matches[place];
  if (!data || !match) {
    const text = error?.message ?? (data ? 'No message holds this phrase.' : 'Searching the log…');
    return (
      <Notice banner tone={error ? 'danger' : 'neutral'}>
        {text}
      </Notice>
    );
  }
  const { length } = data.matches;
  const pager = (
    <span className="row small number">
      {place + 1} of {data.hasMore ? `the first ${length}` : length}
      <IconButton
        small
        icon={ChevronLeft}
        label="Previous message"
        disabled={place === 0}
        onClick={() => setPlace(place - 1)}
      />
      <IconButton
        small
        icon={ChevronRight}
        label="Next message"
        disabled={place === length - 1}
        onClick={() => setPlace(place + 1)}
      />
    </span>
  );
  return (
    <Notice banner action={length > 1 && pager}>
      <Fate match={match} onShow={onShow} />
    </Notice>
  );
}
