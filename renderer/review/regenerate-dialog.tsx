import type { ReactNode } from 'react';
import { useUnsaved } from '../app/unsaved';
import { FormDialog, Notice, TextField } from '../ui';

interface RegenerateDialogProps {
  /** The note is kept until another proposal has come. */
  proposalId: string;
  isExtractive: boolean;
  isEdited: boolean;
  onSubmit(note: string | undefined): void;
  onClose(): void;
}

export function RegenerateDialog({
  proposalId,
  isExtractive,
  isEdited,
  onSubmit,
  onClose,
}: RegenerateDialogProps): ReactNode {
  const [typed, setNote] = useUnsaved(`note ${proposalId}`);
  const note = typed ?? '';
  function submit(): void {
    onSubmit(note.trim() || undefined);
    onClose();
  }
  const hint = isExtractive
    ? 'The extractive summarizer follows no instructions. It favours passages that share words with the note.'
    : 'The summarizer is told that its first attempt was turned down, and why.';
  return (
    <FormDialog
      title="Regenerate the summary"
      onClose={onClose}
      action={{ label: 'Regenerate' }}
      onSubmit={submit}
    >
      <TextField
        label="Note"
        hint={hint}
        value={note}
        maxLength={10_000}
        placeholder="What it should keep"
        onChange={setNote}
      />
      {isEdited && <Notice>Your edits will be merged into the new summary.</Notice>}
    </FormDialog>
  );
}
