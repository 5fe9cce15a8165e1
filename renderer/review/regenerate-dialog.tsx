import { type FormEvent, type ReactNode, useId } from 'react';
import { useUnsaved } from '../app/unsaved';
import { Button, Dialog, Notice, TextField } from '../ui';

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
  const form = useId();
  function submit(event: FormEvent): void {
    event.preventDefault();
    onSubmit(note.trim() || undefined);
    onClose();
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" type="submit" form={form}>
        Regenerate
      </Button>
    </>
  );
  const hint = isExtractive
    ? 'The extractive summarizer follows no instructions. It favours passages that share words with the note.'
    : 'The summarizer is told that its first attempt was turned down, and why.';
  return (
    <Dialog title="Regenerate the summary" onClose={onClose} footer={footer}>
      <form id={form} className="stack" onSubmit={submit}>
        <TextField
          label="Note"
          hint={hint}
          value={note}
          maxLength={10_000}
          placeholder="What it should keep"
          onChange={setNote}
        />
        {isEdited && <Notice>Your edits will be merged into the new summary.</Notice>}
      </form>
    </Dialog>
  );
}
