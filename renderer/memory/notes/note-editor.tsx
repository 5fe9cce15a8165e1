import type { ReactNode } from 'react';
import { type Note, type NoteList, noteChars } from '../../../shared/model/memory';
import { useAction } from '../../app/calls';
import { confirmDiscard } from '../../app/unsaved';
import { Button, plural, SafeText, Spacer, TextArea } from '../../ui';

/** An entry as it is being typed. A null `note` is a new one. */
export interface NoteDraft {
  note: Note | null;
  content: string;
}

interface NoteEditorProps extends NoteDraft {
  list: NoteList;
  onChange(content: string): void;
  onClose(): void;
}

export function NoteEditor({ list, note, content, onChange, onClose }: NoteEditorProps): ReactNode {
  const edit = useAction('memory.editNote');
  const others = list.entries.filter(({ id }) => id !== note?.id).map((other) => other.content);
  const room = list.limitChars - noteChars([...others, content.trim()]);
  const canSave = room >= 0 && content.trim() !== '';

  function save(): void {
    if (!canSave) return;
    const input = { target: list.target, previous: note?.content ?? null, content };
    edit.mutate(input, { onSuccess: ({ status }) => status !== 'refused' && onClose() });
  }
  async function leave(): Promise<void> {
    if (content.trim() === (note?.content ?? '') || (await confirmDiscard())) onClose();
  }
  return (
    <div className="memory-note stack">
      <TextArea
        autoFocus
        aria-label="Entry"
        rows={3}
        value={content}
        onChange={onChange}
        onKeyDown={(event) => {
          if (event.key === 'Escape') {
            // Or the same key would go on to close the question.
            event.preventDefault();
            void leave();
          }
          if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) save();
        }}
      />
      {edit.data?.status === 'refused' && (
        <SafeText as="span" className="field-error" role="alert" text={edit.data.message} />
      )}
      <div className="row">
        <span className={room < 0 ? 'field-error' : 'muted small'}>
          {plural(Math.abs(room), 'character')} {room < 0 ? 'too many' : 'left'}
        </span>
        <Spacer />
        <Button onClick={() => void leave()}>Cancel</Button>
        <Button variant="primary" disabled={!canSave} busy={edit.isPending} onClick={save}>
          Save
        </Button>
      </div>
    </div>
  );
}
