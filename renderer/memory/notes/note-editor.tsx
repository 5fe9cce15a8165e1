import { type ReactNode, useState } from 'react';
import { type Note, type NoteList, noteChars } from '../../../shared/model/memory';
import { useAction } from '../../app/calls';
import { Button, plural, SafeText, Spacer, TextArea } from '../../ui';

export function NoteEditor({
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
