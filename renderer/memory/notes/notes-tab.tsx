import type { ReactNode } from 'react';
import { NOTE_FILES, noteChars, type SessionSnapshot } from '../../../shared/model/memory';
import { useCall } from '../../app/calls';
import { Badge, Loaded, SafeText, ScrollArea, Split } from '../../ui';
import { Gauge } from './gauge';
import { NoteHistory } from './note-history';
import { NoteListCard } from './note-list';

export function NotesTab(): ReactNode {
  const lists = useCall('memory.notes', {});
  const snapshots = useCall('memory.snapshots', {}).data ?? [];
  return (
    <Split id="memory-notes" initial="62%" min={280}>
      <Loaded query={lists}>
        {(found) => (
          <ScrollArea label="Lists of notes" className="stack memory-cards">
            {found.map((list) => (
              <NoteListCard key={list.target} list={list} />
            ))}
            {snapshots.length > 0 && <h2 className="section-title">Agents’ own notes</h2>}
            {snapshots.map((snapshot) => (
              <SnapshotCard key={snapshot.path} snapshot={snapshot} />
            ))}
          </ScrollArea>
        )}
      </Loaded>
      <NoteHistory />
    </Split>
  );
}

function SnapshotCard({
  snapshot: { target, path, entries, limitChars },
}: {
  snapshot: SessionSnapshot;
}): ReactNode {
  return (
    <section className="memory-card" aria-label={path}>
      <header className="row">
        <h3>{NOTE_FILES[target]}</h3>
        <Badge>read-only</Badge>
        <SafeText as="span" className="muted small truncate spacer" title={path} text={path} />
        <Gauge name={path} usedChars={noteChars(entries)} limitChars={limitChars} />
      </header>
      {entries.length === 0 && <p className="memory-note muted">The file is empty.</p>}
      {[...new Set(entries)].map((entry) => (
        <SafeText as="p" key={entry} className="memory-note pre" text={entry} max={10_000} />
      ))}
    </section>
  );
}
