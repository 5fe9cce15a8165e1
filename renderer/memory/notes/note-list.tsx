import { FileInput, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { InputOf } from '../../../shared/api/contract';
import {
  AUTHOR_LABELS,
  NOTE_FILES,
  type Note,
  type NoteList,
  type NoteTarget,
} from '../../../shared/model/memory';
import { decodeNotesFile } from '../../../shared/model/notes-file';
import { call, refresh, useAction } from '../../app/calls';
import { useUnsaved } from '../../app/unsaved';
import { once } from '../../app/use-once';
import { Button, IconButton, plural, SafeText, toast, toastError } from '../../ui';
import { SourceLink } from '../source-link';
import { Gauge } from './gauge';
import { type NoteDraft, NoteEditor } from './note-editor';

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

/** Outside the component, since Undo can be pressed after that has gone. A refusal is an answer, not an error. */
const changeNote = once(
  async (input: InputOf<'memory.editNote'>, action?: { label: string; run(): void }): Promise<void> => {
    const { status, message } = await call('memory.editNote', input);
    refresh();
    toast(message, status === 'refused' ? { tone: 'danger', until: ['memory.editNote'] } : { action });
  },
);

export function NoteListCard({ list }: { list: NoteList }): ReactNode {
  const { target, entries } = list;
  const file = NOTE_FILES[target];
  const [kept, keep] = useUnsaved<NoteDraft[]>(`notes ${target}`, { isWork: true });
  const drafts = kept ?? [];
  const isOf = (note: Note | null) => (draft: NoteDraft) => draft.note?.id === note?.id;
  const picker = useRef<HTMLInputElement>(null);
  const importNotes = useAction('memory.importNotes');

  async function importFile(input: HTMLInputElement): Promise<void> {
    const picked = input.files?.[0];
    if (!picked) return;
    const bytes = new Uint8Array(await picked.arrayBuffer());
    input.value = '';
    const text = decodeNotesFile(bytes, picked.name);
    importNotes.mutate(
      { target, text },
      { onSuccess: (added) => toast(`${plural(added, 'new entry', 'new entries')} in ${file}.`) },
    );
  }
  function remove({ content }: Note): void {
    const undo = (): void => void changeNote({ target, previous: null, content });
    void changeNote({ target, previous: content, content: null }, { label: 'Undo', run: undo });
  }
  function edit(note: Note | null): void {
    if (!drafts.some(isOf(note))) keep([...drafts, { note, content: note?.content ?? '' }]);
  }
  const editor = (draft: NoteDraft): ReactNode => (
    <NoteEditor
      key={draft.note?.id ?? 'new'}
      {...draft}
      list={list}
      onChange={(content) => keep(drafts.map((other) => (other === draft ? { ...draft, content } : other)))}
      onClose={() =>
        keep((latest) => {
          const others = latest?.filter((other) => !isOf(draft.note)(other));
          return others?.length ? others : null;
        })
      }
    />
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
          onChange={(event) => void importFile(event.target).catch(toastError)}
        />
        <Button icon={Plus} onClick={() => edit(null)}>
          Add
        </Button>
      </header>
      {entries.length === 0 && drafts.length === 0 && <p className="memory-note muted">{ABOUT[target][1]}</p>}
      {entries.map((note) =>
        drafts.some(isOf(note)) ? (
          drafts.filter(isOf(note)).map(editor)
        ) : (
          <div key={note.id} className="memory-note row">
            <div className="spacer memory-note-text">
              <SafeText as="p" className="pre" text={note.content} />
              <p className="row muted small">
                <span className="number">{AUTHOR_LABELS[note.author]}</span>
                <SourceLink sessionId={note.sessionId} from={note.step} named />
              </p>
            </div>
            <IconButton small icon={Pencil} label="Edit" onClick={() => edit(note)} />
            <IconButton small icon={Trash2} label="Remove" repeats={false} onClick={() => remove(note)} />
          </div>
        ),
      )}
      {drafts.filter(({ note }) => !entries.some(({ id }) => id === note?.id)).map(editor)}
    </section>
  );
}
