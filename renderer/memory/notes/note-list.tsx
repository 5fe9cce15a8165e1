import { FileInput, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import {
  AUTHOR_LABELS,
  NOTE_FILES,
  type Note,
  type NoteList,
  type NoteTarget,
  noteChars,
} from '../../../shared/model/memory';
import { useAction } from '../../app/calls';
import { Button, formatCount, IconButton, Meter, plural, SafeText, Spacer, TextArea, toast } from '../../ui';
import { SourceLink } from '../source-link';

const ABOUT: Record<NoteTarget, [title: string, empty: string]> = {
  memory: [
    'The agent’s notes',
    'Nothing yet. A model saves lasting facts about the project here before a compaction.',
  ],
  user: [
    'The user’s profile',
    'Nothing yet. Standing instructions are saved here before a compaction, or from a session’s memory menu.',
  ],
};
const NEARLY_FULL = 0.85;

export function Gauge({
  name,
  usedChars,
  limitChars,
}: {
  name: string;
  usedChars: number;
  limitChars: number | null;
}): ReactNode {
  const tone = limitChars && usedChars >= limitChars * NEARLY_FULL ? 'warning' : 'accent';
  return (
    <>
      <span className="muted small number">
        {formatCount(usedChars)}
        {limitChars !== null && ` of ${formatCount(limitChars)}`} characters
      </span>
      {limitChars !== null && (
        <Meter label={`Room used in ${name}`} value={usedChars} max={limitChars} tone={tone} width={90} />
      )}
    </>
  );
}

export function NoteListCard({ list }: { list: NoteList }): ReactNode {
  const { target, entries } = list;
  const file = NOTE_FILES[target];
  /** The entry being edited; null for a new one. */
  const [editing, setEditing] = useState<{ note: Note | null } | null>(null);
  const picker = useRef<HTMLInputElement>(null);
  const edit = useAction('memory.editNote');
  const importNotes = useAction('memory.importNotes');

  async function importFile(input: HTMLInputElement): Promise<void> {
    const text = await input.files?.[0]?.text();
    input.value = '';
    if (text === undefined) return;
    importNotes.mutate(
      { target, text },
      { onSuccess: (added) => toast(`${plural(added, 'new entry', 'new entries')} in ${file}.`) },
    );
  }
  function remove({ content }: Note): void {
    const action = { label: 'Undo', run: () => edit.mutate({ target, previous: null, content }) };
    edit.mutate(
      { target, previous: content, content: null },
      { onSuccess: ({ message }) => toast(message, { action }) },
    );
  }
  const editor = editing && (
    <NoteEditor key={editing.note?.id} list={list} note={editing.note} onClose={() => setEditing(null)} />
  );
  return (
    <section className="memory-card" aria-label={file}>
      <header className="row">
        <h2>{file}</h2>
        <span className="muted small truncate spacer">{ABOUT[target][0]}</span>
        <Gauge name={file} {...list} />
        <IconButton icon={FileInput} label={`Import a ${file}`} onClick={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          accept=".md,.txt"
          hidden
          onChange={(event) => void importFile(event.target)}
        />
        <Button icon={Plus} onClick={() => setEditing({ note: null })}>
          Add
        </Button>
      </header>
      {entries.length === 0 && !editing && <p className="memory-note muted">{ABOUT[target][1]}</p>}
      {entries.map((note) =>
        note.id === editing?.note?.id ? (
          editor
        ) : (
          <div key={note.id} className="memory-note row">
            <div className="spacer memory-note-text">
              <p className="pre">
                <SafeText text={note.content} />
              </p>
              <p className="row muted small">
                <span className="number">{AUTHOR_LABELS[note.author]}</span>
                <SourceLink sessionId={note.sessionId} from={note.step} named />
              </p>
            </div>
            <IconButton small icon={Pencil} label="Edit" onClick={() => setEditing({ note })} />
            <IconButton small icon={Trash2} label="Remove" onClick={() => remove(note)} />
          </div>
        ),
      )}
      {!entries.some(({ id }) => id === editing?.note?.id) && editor}
    </section>
  );
}

function NoteEditor({
  list,
  note,
  onClose,
}: {
  list: NoteList;
  note: Note | null;
  onClose(): void;
}): ReactNode {
  const [content, setContent] = useState(note?.content ?? '');
  const edit = useAction('memory.editNote');
  const others = list.entries.filter(({ id }) => id !== note?.id).map((other) => other.content);
  const room = list.limitChars - noteChars([...others, content.trim()]);
  const canSave = room >= 0 && content.trim() !== '';

  function save(): void {
    if (!canSave) return;
    const input = { target: list.target, previous: note?.content ?? null, content };
    edit.mutate(input, { onSuccess: ({ status }) => status !== 'refused' && onClose() });
  }
  return (
    <div className="memory-note stack">
      <TextArea
        autoFocus
        aria-label="Entry"
        rows={3}
        value={content}
        onChange={(event) => setContent(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Escape') onClose();
          if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) save();
        }}
      />
      {edit.data?.status === 'refused' && (
        <span className="field-error" role="alert">
          <SafeText text={edit.data.message} />
        </span>
      )}
      <div className="row">
        <span className={room < 0 ? 'field-error' : 'muted small'}>
          {plural(Math.abs(room), 'character')} {room < 0 ? 'too many' : 'left'}
        </span>
        <Spacer />
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={!canSave} busy={edit.isPending} onClick={save}>
          Save
        </Button>
      </div>
    </div>
  );
}
